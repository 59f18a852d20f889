import type { Tx } from '@/lib/db/client'
import type { OutputState, OutputStates } from './life/outputs'
import type { RunRow } from './row'

export type RunToLoad = Pick<RunRow, 'id' | 'agentId' | 'missionId' | 'actorId' | 'cases' | 'succeededAt'>

/** Takes the runs that have outputs to load, and moves `outputsDueAt` to `until` so that other nodes leave them. */
export function takeRunsToLoad(
  tx: Tx,
  { now, until, limit, busyAgentIds }: { now: Date; until: Date; limit: number; busyAgentIds: string[] },
): Promise<RunToLoad[]> {
  return tx.$queryRaw`
    UPDATE runs SET "outputsDueAt" = ${until} WHERE id = ANY(ARRAY(
      SELECT id FROM runs WHERE "outputsDueAt" <= ${now} AND "agentId" <> ALL(${busyAgentIds}::uuid[])
      ORDER BY "outputsDueAt" LIMIT ${limit} FOR NO KEY UPDATE SKIP LOCKED))
    RETURNING id, "agentId", "missionId", "actorId", cases, "succeededAt"`
}

export async function selectOutputStates(tx: Tx, runId: string): Promise<OutputStates> {
  const states = await tx.$queryRaw<OutputState[]>`
    SELECT key, version, cut, attempts, retrying, failure, detail, coalesce(octet_length(content), 0) > 0 AS "hasText"
    FROM run_outputs WHERE "runId" = ${runId}::uuid`
  return new Map(states.map((state) => [state.key, state]))
}

export async function selectOutputContent(tx: Tx, runId: string, key: string): Promise<string | null> {
  const stored = await tx.runOutput.findUnique({ where: { runId_key: { runId, key } }, select: { content: true } })
  return stored?.content ?? null
}
