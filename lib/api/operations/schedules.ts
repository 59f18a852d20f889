export const scheduleOperations = {}
