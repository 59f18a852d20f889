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
  'from',
  'to',
] as const
