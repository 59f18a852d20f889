/** Within the workspace: the status page, opened on the outage in which a run was missed. */
export function outagePath(runId: string): string {
  return `status?run=${runId}`
}
