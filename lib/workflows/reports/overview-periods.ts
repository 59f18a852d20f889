export const OVERVIEW_PERIODS = ['visit', '24h', '7d', '30d'] as const

export type OverviewPeriod = (typeof OVERVIEW_PERIODS)[number]
