export const RUN_FILTERS = ['scheduleId', 'agent', 'missionId', 'state', 'reason', 'origin', 'from', 'to'] as const
