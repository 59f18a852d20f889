export const RUN_FILTERS = [
  'search',
  'scheduleId',
  'agent',
  'missionId',
  'state',
  'reason',
  'origin',
  'need',
  'started',
  'period',
  'from',
  'to',
] as const

export const RUNS_PER_PAGE = 25
