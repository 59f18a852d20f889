export const calendarOperations = {}
