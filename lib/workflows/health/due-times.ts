import { Prisma, type Tx } from '@/lib/db/client'
import { QUEUE_IS_WAITING } from '@/lib/subjects/runs/admission-sql'

/** What tells whether the engine keeps up. */
export interface Progress {
  nextSlotAt: Date | null
  oldestPlannedAt: Date | null
  latestHeartbeatAt: Date | null
}

export interface DueTimes extends Progress {
  /** The next end of a timed pause or of a schedule. */
  nextChangeAt: Date | null
  /** Whether a schedule has yet to get its run for the end of one that it follows. */
  hasUpstreamEndings: boolean
  nextCheckAt: Date | null
  /** When a request is next escalated or expired, or its answer sent. */
  nextRequestAt: Date | null
  nextOutputsAt: Date | null
  hasStarting: boolean
  hasQueue: boolean | null
  hasResuming: boolean | null
}

/** A range and an order make PostgreSQL use the right index, whatever its statistics say of how common the state is. */
function firstDue(state: 'planned' | 'starting'): Prisma.Sql {
  return Prisma.raw(`(
    SELECT "dueAt" FROM runs WHERE "workspaceId" = workspaces.id AND state BETWEEN '${state}' AND '${state}'
    ORDER BY state, "dueAt" LIMIT 1)`)
}

const PROGRESS = Prisma.sql`
  (SELECT min("nextSlotAt") FROM schedules) AS "nextSlotAt",
  (SELECT min(${firstDue('planned')}) FROM workspaces) AS "oldestPlannedAt",
  (SELECT max("heartbeatAt") FROM nodes) AS "latestHeartbeatAt"`

export async function selectProgress(tx: Tx): Promise<Progress> {
  const [progress] = await tx.$queryRaw<[Progress]>`SELECT ${PROGRESS}`
  return progress
}

/** Read before each batch of work, so each part takes only the first entry of an index. */
export async function selectDueTimes(tx: Tx): Promise<DueTimes> {
  const [due] = await tx.$queryRaw<[DueTimes]>`
    SELECT ${PROGRESS},
      least((SELECT min("pausedUntil") FROM schedules),
        (SELECT min(least("endsAt", "onlySlotAt")) FROM schedules WHERE state <> 'ended')) AS "nextChangeAt",
      EXISTS (SELECT FROM upstream_endings) AS "hasUpstreamEndings",
      (SELECT min("checkAt") FROM runs) AS "nextCheckAt",
      (SELECT min("checkAt") FROM run_requests) AS "nextRequestAt",
      (SELECT min("outputsDueAt") FROM runs) AS "nextOutputsAt",
      (SELECT min(${firstDue('starting')}) IS NOT NULL FROM workspaces) AS "hasStarting",
      ${QUEUE_IS_WAITING} AS "hasQueue",
      (SELECT true FROM runs WHERE reason = 'resuming' ORDER BY "agentId" LIMIT 1) AS "hasResuming"`
  return due
}
