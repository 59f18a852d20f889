import { clamp } from 'es-toolkit'
import { inBatches, pagesById } from '@/lib/base/batches'
import { earliest, latest } from '@/lib/base/time'
import type { Tx } from '@/lib/db/client'
import { isolatingFaults } from '@/lib/db/isolate'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { obstacleTo } from '@/lib/subjects/agents/start-guards'
import { freePlaces, type Gate } from '@/lib/subjects/runs/admission'
import { loadGates } from '@/lib/subjects/runs/gates'
import { giveUp } from '@/lib/subjects/runs/life/attempt'
import { fateOfSlot } from '@/lib/subjects/runs/life/missed'
import { expire, hasExpired, skipWaiting } from '@/lib/subjects/runs/life/wait'
import type { AgentRow, RecordedRow, RunPatch } from '@/lib/subjects/runs/row'
import { isFrozen } from '@/lib/subjects/workspace/freeze'
import { admitWaiting } from '@/lib/workflows/execution/admit'
import type { RecorderStudio } from '@/lib/workflows/execution/recorder'
import { type QueueFront, type QueueSummary, selectQueueFronts, selectQueueSummaries } from './queue-sql'
import { selectExpiredRuns, selectWaitingSlots } from './sql'

const MOST_PER_AGENT = 250
const MOST_ENDED = 500
/** One transaction handles at most this many agents (`items`) and this many of their queued runs (`size`). */
const FRONTS = { items: 250, size: 5000 }

/** Starts the queued runs for which there is room, in priority order. Returns whether any run changed. */
export async function moveQueues(studio: RecorderStudio, now: Date): Promise<boolean> {
  const queues = await selectQueueSummaries(studio.db)
  // A first read without locks filters out the agents that are still full, which is usually most of them.
  const gates = await loadGates(
    studio,
    studio.db,
    queues.map(({ agentId }) => agentId),
    now,
  )
  const fronts = queues
    .map((queue) => frontOf(queue, gates.get(queue.agentId) as Gate, now))
    .filter(({ length, outdated }) => length + outdated > 0)

  let moved = false
  async function move(some: QueueFront[], tx: Tx): Promise<void> {
    await lockAgents(
      tx,
      some.map(({ agentId }) => agentId),
    )
    const changes = await admitWaiting(studio, tx, await selectQueueFronts(tx, some), studio.clock.now())
    moved ||= changes.length > 0
  }
  const leave = ({ agentId }: QueueFront, err: unknown): void =>
    studio.log.error({ err, agentId }, "An agent's queue could not be moved")
  for (const batch of inBatches(fronts, ({ length, outdated }) => length + outdated, FRONTS)) {
    await isolatingFaults(batch, (some) => studio.db.$transaction((tx) => move(some, tx)), { quarantine: leave, leave })
  }
  return moved
}

function frontOf({ agentId, hasNewcomer, someHeld, allHeld }: QueueSummary, gate: Gate, now: Date): QueueFront {
  const obstacle = obstacleTo({ origin: 'schedule' }, gate, now)
  const frozen = isFrozen(gate, now)
  const room = obstacle ? MOST_PER_AGENT : clamp(freePlaces(gate), 0, MOST_PER_AGENT)
  const isOutdated = hasNewcomer || (frozen ? !allHeld : someHeld)
  return { agentId, frozen, length: frozen ? 0 : room, outdated: isOutdated ? MOST_PER_AGENT : 0 }
}

/** Ends the runs that have waited as long as they may. Returns whether more may be left. */
export async function expireWaitingRuns(studio: RecorderStudio, now: Date): Promise<boolean> {
  const runs = await selectExpiredRuns(studio.db, now, MOST_ENDED)
  await recordEach(studio, runs, (run, at) => {
    if (!hasExpired(run, at)) return {}
    return run.attemptCount > 0 ? giveUp(run, at) : expire(run, at)
  })
  return runs.length === MOST_ENDED
}

/**
 * Applies each schedule's policy for missed slots to the runs that waited through an outage that began at `since`.
 * Returns when the oldest of those that it skipped was due.
 */
export async function missWaitingRuns(studio: RecorderStudio, since: Date, now: Date): Promise<Date | null> {
  let firstMissedAt: Date | null = null
  for await (const page of pagesById(MOST_ENDED, (afterId, limit) => selectWaitingSlots(studio.db, afterId, limit))) {
    const missed = page.filter((run) => fateOfSlot(run, now, latest(since, run.dueAt)) === 'missed')
    await recordEach(studio, missed, (run, at) => (run.state === 'queued' ? skipWaiting(run, 'missed', at) : {}))
    for (const { dueAt } of missed) firstMissedAt = earliest(dueAt, firstMissedAt ?? dueAt)
  }
  return firstMissedAt
}

async function recordEach(
  studio: RecorderStudio,
  runs: AgentRow[],
  decide: (run: RecordedRow, now: Date) => RunPatch,
): Promise<void> {
  await Promise.all(runs.map((run) => studio.recorder({ ...run, decide: (...args) => ({ patch: decide(...args) }) })))
}
