import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { isolatingFaults, waitingOutOutages } from '@/lib/db/isolate'
import { anyOf, selectRows, splitBySize } from '@/lib/db/rows'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { finish } from '@/lib/subjects/runs/life/finish'
import { requireReadable } from '@/lib/subjects/runs/readable'
import {
  type AgentRow,
  type Decision,
  type RecordedRow,
  type RunChange,
  START_COLUMNS,
  type StartRow,
} from '@/lib/subjects/runs/row'
import { selectRecordedRows } from '@/lib/subjects/runs/sql'
import { chargeCosts } from './charge'
import { saveRunChanges } from './save-changes'

/** `Studio` with the recorder, for code that stores agents' answers and reports. */
export interface RecorderStudio extends Studio {
  recorder: Recorder
}

export const RECORD_LOOP = 'store answers'
const MOST_PER_BATCH = 250

/** Something learnt about a run. It is applied to the row as it is once the agent is locked. */
export interface Finding extends AgentRow {
  decide(run: RecordedRow, now: Date): Decision
  /** Whether the agent can be reached, if the call showed that what is stored is wrong. */
  reachable?(): boolean | undefined
}

/**
 * Storing it still locks the run's agent, which writes that agent's begun starts to their runs, and it is stored only
 * after every earlier finding.
 */
export function emptyFinding({ id, agentId }: AgentRow): Finding {
  return { id, agentId, decide: () => ({ patch: {} }) }
}

/** Resolves once the finding is stored. */
export type Recorder = (finding: Finding) => Promise<void>

interface Waiting extends Finding {
  resolve(): void
  reject(error: unknown): void
}

/**
 * Stores findings in order and in batches: those that arrive while one batch is being stored form the next. It waits
 * out a database outage. A finding that hits a bug is rejected, and nothing of it is stored.
 */
export function createRecorder(getStudio: () => Studio, closing: AbortSignal): Recorder {
  const waiting: Waiting[] = []
  let draining = false

  async function store(studio: Studio, left: Set<Waiting>): Promise<void> {
    const settle = (each: Waiting, error?: unknown): void => {
      left.delete(each)
      if (error) each.reject(error)
      else each.resolve()
    }
    async function storeTogether(some: Waiting[]): Promise<void> {
      await studio.db.$transaction((tx) => recordFindings(studio, tx, some))
      for (const each of some) settle(each)
    }
    const quarantine = (each: Waiting, error: unknown) => quarantineRun(studio, each, error).then(() => settle(each))
    for (const part of await splitBySize(studio.db, 'runs', [...left])) {
      await isolatingFaults(part, storeTogether, { quarantine, leave: settle })
    }
    studio.wake()
  }

  async function drain(): Promise<void> {
    const studio = getStudio()
    while (waiting.length > 0) {
      const left = new Set(waiting.splice(0, MOST_PER_BATCH))
      await waitingOutOutages(studio, RECORD_LOOP, closing, () => store(studio, left)).catch((error: unknown) => {
        for (const { reject } of [...left, ...waiting.splice(0)]) reject(error)
      })
    }
    draining = false
  }

  return (finding) =>
    new Promise((resolve, reject) => {
      waiting.push({ ...finding, resolve, reject })
      if (!draining) setImmediate(drain)
      draining = true
    })
}

/** Closes a run that the engine cannot handle, so that it does not hold its schedule for ever. */
export async function quarantineRun(studio: Studio, { id, agentId }: AgentRow, err: unknown): Promise<void> {
  const { db, clock, log } = studio
  log.error({ err, runId: id }, 'A run could not be read or stored, and is quarantined')
  await db.$transaction(async (tx) => {
    await lockAgents(tx, [agentId])
    const now = clock.now()
    // The columns that may be damaged are not read, and are not needed to end it.
    const runs = await selectRows<StartRow>(tx, 'runs', START_COLUMNS, anyOf('id', [id]))
    const changes = runs.filter(({ open }) => open).map((run) => ({ run, patch: finish('unknown', 'unreadable', now) }))
    await saveRunChanges(studio, tx, changes, now)
  })
}

export async function recordFindings(studio: Studio, tx: Tx, findings: Finding[]): Promise<void> {
  await lockAgents(
    tx,
    findings.map(({ agentId }) => agentId),
  )
  const now = studio.clock.now()
  const runs = await selectRecordedRows(
    tx,
    findings.map(({ id }) => id),
  )
  runs.forEach(requireReadable)
  const changes = new Map<string, RunChange<RecordedRow>>(runs.map((run) => [run.id, { run, patch: {} }]))
  for (const { id, decide } of findings) {
    const change = changes.get(id)
    if (!change) continue
    const { patch, deliverAt = change.deliverAt } = decide({ ...change.run, ...change.patch }, now)
    for (const [name, value] of Object.entries(patch)) {
      if (value !== undefined) Object.assign(change.patch, { [name]: value })
    }
    change.deliverAt = change.patch.deliveryId === null ? undefined : deliverAt
  }
  await saveRunChanges(studio, tx, [...changes.values()], now)
  const costs = [...changes.values()].flatMap(({ run, patch: { cost } }) =>
    cost === undefined ? [] : { before: run, after: { ...run, cost } },
  )
  await chargeCosts(studio, tx, costs, now)
  await noteReachability(tx, findings, now)
}

async function noteReachability(tx: Tx, findings: Finding[], now: Date): Promise<void> {
  const latest = new Map(
    findings.flatMap((each) => {
      const reachable = each.reachable?.()
      return reachable === undefined ? [] : [[each.agentId, reachable]]
    }),
  )
  for (const reachable of new Set(latest.values())) {
    const ids = [...latest.keys()].filter((id) => latest.get(id) === reachable)
    await tx.agent.updateMany({
      where: { id: { in: ids }, OR: [{ reachable: null }, { reachable: !reachable }] },
      data: { reachable, reachableChangedAt: now },
    })
  }
}
