export const systemOperations = {}
