export const AUDIT_FILTERS = ['action', 'authorId', 'subjectId', 'from', 'to'] as const
