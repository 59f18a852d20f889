import type { Studio } from '@/lib/core/studio'
import type { Tx } from '@/lib/db/client'
import { selectAgentsWithQueue, selectQueueFronts } from '@/lib/db/sql/admission'
import { lockAgents } from '@/lib/db/sql/agents'
import { selectExpiredRuns } from '@/lib/db/sql/engine'
import { expire, type Gate, hasExpired, obstacleTo } from '@/lib/limits/admission'
import { loadGates, openGates } from '@/lib/limits/gates'
import type { RunChange, StartRow } from '@/lib/runs/row'
import { saveRunChanges } from './changes'
import { isolatingFaults } from './isolate'

const MOST_PER_AGENT = 250
const MOST_EXPIRED = 500

/** Starts the queued runs for which there is room, oldest first. Answers whether any run moved. */
export async function moveQueues(studio: Studio, now: Date): Promise<boolean> {
  const queues = await selectAgentsWithQueue(studio.db)
  // A first look without locks passes over the agents that are still full, which is most of them most of the time.
  const gates = await loadGates(
    studio,
    studio.db,
    queues.map(({ agentId }) => agentId),
    now,
  )
  const fronts = queues
    .map(({ agentId, unjudged }) => ({ agentId, length: frontLength(gates.get(agentId) as Gate, unjudged, now) }))
    .filter(({ length }) => length > 0)

  let moved = false
  await isolatingFaults(
    fronts,
    (some) =>
      studio.db.$transaction(async (tx) => {
        await lockAgents(
          tx,
          some.map(({ agentId }) => agentId),
        )
        const changes = await admitWaiting(studio, tx, await selectQueueFronts(tx, some), studio.clock.now())
        moved ||= changes.length > 0
      }),
    async ({ agentId }, err) => studio.log.error({ err, agentId }, "An agent's queue could not be read"),
  )
  return moved
}

/** Puts waiting runs through the guards again, in turn. Their agents must be locked. */
export async function admitWaiting(studio: Studio, tx: Tx, runs: StartRow[], now: Date): Promise<RunChange[]> {
  const gates = await openGates(studio, tx, runs, now)
  const changes = runs.flatMap((run): RunChange[] => {
    const patch = gates.consider(run)
    if (patch.state === run.state && patch.reason === run.reason) return []
    gates.take(run, patch)
    return [{ run, patch, deliverAt: patch.state === 'starting' ? now : undefined }]
  })
  await gates.save()
  await saveRunChanges(studio, tx, changes, now)
  return changes
}

function frontLength(gate: Gate, unjudged: boolean, now: Date): number {
  if (unjudged || obstacleTo({ origin: 'schedule' }, gate, now)) return MOST_PER_AGENT
  return Math.min(gate.limits.maxConcurrentTasks - gate.active, MOST_PER_AGENT)
}

/** Skips the runs that have waited as long as they may. Answers whether more may have. */
export async function expireWaitingRuns(studio: Studio, now: Date): Promise<boolean> {
  const runs = await selectExpiredRuns(studio.db, now, MOST_EXPIRED)
  await Promise.all(
    runs.map((run) =>
      studio.recorder({
        ...run,
        decide: (stored, at) => ({ patch: hasExpired(stored, at) ? expire(stored, at) : {} }),
      }),
    ),
  )
  return runs.length === MOST_EXPIRED
}
