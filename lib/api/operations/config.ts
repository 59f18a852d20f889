export const configOperations = {}
