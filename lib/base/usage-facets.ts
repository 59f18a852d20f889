/** What usage can be broken down by. */
export const USAGE_FACETS = ['mission', 'agent', 'schedule', 'model'] as const

export type UsageFacet = (typeof USAGE_FACETS)[number]
