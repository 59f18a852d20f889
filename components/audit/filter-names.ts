export const AUDIT_FILTERS = ['action', 'authorId', 'subjectId', 'period', 'from', 'to'] as const
