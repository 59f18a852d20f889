export const approvalOperations = {}
