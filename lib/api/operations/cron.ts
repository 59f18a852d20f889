export const cronOperations = {}
