export const workspaceOperations = {}
