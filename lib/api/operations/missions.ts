export const missionOperations = {}
