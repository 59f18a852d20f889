export const REASONING_EFFORTS = ['none', 'minimal', 'low', 'medium', 'high'] as const
