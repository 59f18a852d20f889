import { groupBy, noop } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import { inBatches } from '@/lib/base/batches'
import { later, SECOND } from '@/lib/base/time'
import { isolatingFaults, waitingOutOutages } from '@/lib/db/isolate'
import { beginStarts } from '@/lib/subjects/agents/preapproved-starts'
import { HEARTBEAT_SECONDS } from '@/lib/subjects/runs/start-queue'
import { quarantineRun } from '@/lib/workflows/execution/recorder'
import { type Blocked, type Burst, type Candidate, claimRuns } from './claim'
import type { Follower } from './follower'
import type { LoadInput } from './inputs'
import { type PreparedStart, prepareStart } from './prepare'
import { type SenderParts, sendStarts } from './sender'
import { PREAPPROVAL_LASTS_MS } from './timing'

export const CLAIM_LOOP = 'claim starts'

/** An agent has one row of pre-approved starts, so its runs are claimed together however many they are. */
const AGENTS_PER_CLAIM = { items: 500, size: 500 }

export interface StartParts extends SenderParts {
  follower: Follower
  loadInput: LoadInput
  /** No start is claimed once this aborts. */
  stopping: AbortSignal
}

/**
 * The one way in which runs start: slots, queued, manual, approved and retried runs alike. Their guards are checked
 * before the instant if there is time, so that only one small commit stands between the instant and the requests. It
 * resolves once each run has an outcome in the database.
 */
export async function startRuns(parts: StartParts, at: Date, candidates: Candidate[]): Promise<void> {
  const { studio, stopping } = parts
  const burst = { id: newId(), at }
  const preapprovedByAgent = new Map<string, PreparedStart[]>()
  const undecided = new Set(candidates)
  const underWay: Promise<unknown>[] = []
  function keep(work: Promise<unknown>): void {
    // A failure is thrown at the end, once nothing of this burst is under way.
    work.catch(noop)
    underWay.push(work)
  }

  async function claim(batch: Candidate[]): Promise<void> {
    const { claims, blocked, begunMs } = await studio.db.$transaction((tx) => claimRuns(studio, tx, burst, batch))
    const starts = claims.map((each) => prepareStart(studio, parts.loadInput, each))
    // Locking an agent voids what was pre-approved for it, as when a fault has split its runs over two claims.
    for (const { agentId } of batch) preapprovedByAgent.delete(agentId)
    if (begunMs === null) {
      for (const entry of Object.entries(groupBy(starts, ({ agent }) => agent.id))) preapprovedByAgent.set(...entry)
      return
    }
    for (const candidate of batch) undecided.delete(candidate)
    keep(send(parts, at, { starts, begunMs }))
    keep(startOnceChecked(parts, at, blocked))
    if (claims.length < batch.length) studio.wake()
  }

  const handlers = {
    quarantine: (run: Candidate, error: unknown) => quarantineRun(studio, run, error).then(() => undecided.delete(run)),
    leave(run: Candidate, error: unknown) {
      undecided.delete(run)
      keep(Promise.reject(error))
    },
  }

  try {
    const byAgent = Object.values(groupBy(candidates, ({ agentId }) => agentId))
    for (const agents of inBatches(byAgent, ({ length }) => length, AGENTS_PER_CLAIM)) {
      // Once the instant has come, begin what is pre-approved. The remaining runs are claimed in the next round.
      if (stopping.aborted || (preapprovedByAgent.size > 0 && studio.clock.now() >= at)) break
      const left = (): Candidate[] => agents.flat().filter((run) => undecided.has(run))
      await waitingOutOutages(studio, CLAIM_LOOP, stopping, () => isolatingFaults(left(), claim, handlers))
    }
    await studio.clock.until(at, stopping)
    if (stopping.aborted) return
    const begun = await begin(parts, burst, preapprovedByAgent)
    for (const { run } of begun.starts) undecided.delete(run)
    // These failed a guard, or lost their pre-approval. The instant has come, so the next round decides them for good.
    if (undecided.size > 0) keep(startRuns(parts, at, [...undecided]))
    keep(send(parts, at, begun))
  } finally {
    await Promise.allSettled(underWay)
  }
  await Promise.all(underWay)
}

interface Begun {
  starts: PreparedStart[]
  begunMs: number
}

async function begin({ studio }: StartParts, burst: Burst, byAgent: Map<string, PreparedStart[]>): Promise<Begun> {
  const now = studio.clock.now()
  const begunMs = performance.now()
  if (byAgent.size === 0 || now > later(burst.at, PREAPPROVAL_LASTS_MS)) return { starts: [], begunMs }
  const agentIds = await beginStarts(studio.db, burst.id, now).catch((err: unknown) => {
    studio.log.warn({ err }, 'Pre-approved starts could not be begun, and are claimed again')
    return new Set<string>()
  })
  return { starts: [...byAgent].flatMap(([agentId, starts]) => (agentIds.has(agentId) ? starts : [])), begunMs }
}

async function send(parts: StartParts, at: Date, { starts, begunMs }: Begun): Promise<void> {
  if (starts.length === 0) return
  if (performance.now() - begunMs > HEARTBEAT_SECONDS * SECOND) {
    throw new Error('This process was suspended after its commit, so another node may have taken these starts')
  }
  await sendStarts(parts, at, starts)
}

/**
 * Asks whether the jobs ahead have ended, then claims the blocked runs again. Each agent is handled separately, so that
 * a slow one delays no other.
 */
async function startOnceChecked(parts: StartParts, at: Date, blocked: Blocked[]): Promise<void> {
  const byAgent = Object.values(groupBy(blocked, ({ candidate }) => candidate.agentId))
  const rounds = byAgent.map(async (some) => {
    await parts.follower.checkNow(some.flatMap(({ ahead }) => ahead))
    const asked = some.map(({ candidate }): Candidate => ({ ...candidate, asked: true }))
    await startRuns(parts, at, asked)
  })
  await Promise.allSettled(rounds)
  await Promise.all(rounds)
}
