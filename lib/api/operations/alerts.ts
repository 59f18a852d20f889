export const alertOperations = {}
