import type { Tx } from '@/lib/db/client'

/**
 * Makes every other writer of these agents, their schedules and their runs wait for this transaction. Take all of a
 * transaction's agents in one call: the shared order is what prevents deadlocks.
 */
export async function lockAgents(tx: Tx, ids: Iterable<string>): Promise<void> {
  await tx.$executeRaw`SELECT FROM agents WHERE id = ANY(${[...new Set(ids)]}::uuid[]) ORDER BY id FOR NO KEY UPDATE`
}

export async function lockAllAgents(tx: Tx): Promise<void> {
  await tx.$executeRaw`SELECT FROM agents ORDER BY id FOR NO KEY UPDATE`
}

export async function lockWorkspaceAgents(tx: Tx, workspaceId: string): Promise<void> {
  await tx.$executeRaw`SELECT FROM agents WHERE "workspaceId" = ${workspaceId}::uuid ORDER BY id FOR NO KEY UPDATE`
}
