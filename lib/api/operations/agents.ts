export const agentOperations = {}
