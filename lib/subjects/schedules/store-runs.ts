import type { Studio } from '@/lib/context/studio'
import { Prisma, type RunOrigin, type Tx } from '@/lib/db/client'
import { insertRows, patchRows } from '@/lib/db/rows'
import { type AlertEvent, raiseAlerts } from '@/lib/subjects/alerts/raise'
import { wakeOverlapWaiters } from '@/lib/subjects/runs/admission-sql'
import { wakeBackfills } from '@/lib/subjects/runs/backfill-sql'
import { alertOfWait } from '@/lib/subjects/runs/requests/alerts'
import { followRequests } from '@/lib/subjects/runs/requests/store'
import type { RunChange } from '@/lib/subjects/runs/row'
import { deliveryIdsByRun, enqueueDeliveries, toDeliveries } from '@/lib/subjects/runs/start-queue'
import { isFinal } from '@/lib/subjects/runs/states'
import { logEndings } from './log-endings'
import { type EndedRun, noteOutcomes } from './outcomes'
import type { NewRun } from './plan'
import { recordDeliveries } from './record-deliveries'
import { endsOfSlots, planRetries } from './retries'
import { handToFollowers } from './upstream-endings'

// Every run that ends is stored here, so that no ending misses its schedule's record, its alert, its result's
// recipients, its followers or the log.
// The runs' agents must be locked.

export type StoreParts = Pick<Studio, 'boss' | 'log'>

const SCHEDULE_INPUT = Prisma.sql`(SELECT input FROM schedules WHERE id = given."scheduleId")`

/** Stores new runs of slots, and queues those that are planned. The database copies each one's input. */
export async function insertSlotRuns(studio: StoreParts, tx: Tx, runs: NewRun[], now: Date): Promise<void> {
  const deliveries = toDeliveries(runs.filter(({ state }) => state === 'planned'))
  const deliveryIds = deliveryIdsByRun(deliveries)
  const rows = runs.map((run) => ({ ...run, deliveryId: deliveryIds.get(run.id) }))
  await insertRows(tx, 'runs', rows, { input: SCHEDULE_INPUT })
  await enqueueDeliveries(studio.boss, tx, deliveries)
  const skipped = runs.filter(({ open }) => !open)
  await recordEndings(studio, tx, skipped, [], now)
}

/**
 * Stores decisions about runs, and returns the ids of the schedules that have now failed too often. Where a run may
 * fail, call `saveRunChanges`, which also pauses those schedules.
 */
export async function storeRunChanges(studio: StoreParts, tx: Tx, changes: RunChange[], now: Date): Promise<string[]> {
  const deliveries = toDeliveries(
    changes.flatMap(({ run, deliverAt }) => (deliverAt ? { id: run.id, agentId: run.agentId, dueAt: deliverAt } : [])),
  )
  const deliveryIds = deliveryIdsByRun(deliveries)
  await patchRows(
    tx,
    'runs',
    changes.map(({ run: { id }, patch }) => ({
      ...patch,
      id,
      asked: undefined,
      deliveryId: deliveryIds.get(id) ?? patch.deliveryId,
    })),
  )
  await followRequests(tx, changes, now)
  await enqueueDeliveries(studio.boss, tx, deliveries)
  await raiseAlerts(tx, now, changes.flatMap(alertIfWaitingForPerson))

  await wakeRunsBehind(tx, changes, now)
  const retries = await planRetries(tx, changes, now)
  if (retries.length > 0) await insertSlotRuns(studio, tx, retries, now)
  const ended = changes
    .filter(({ run, patch: { state } }) => state && state !== run.state && isFinal(state))
    .map(({ run, patch }) => ({ ...run, ...patch }))
  return recordEndings(studio, tx, ended, retries, now)
}

async function wakeRunsBehind(tx: Tx, changes: RunChange[], now: Date): Promise<void> {
  const closed = changes.filter(({ run, patch }) => run.open && patch.open === false)
  const schedulesOf = (origin: RunOrigin): string[] =>
    closed.flatMap(({ run }) => (run.origin === origin && run.scheduleId) || [])
  const scheduled = schedulesOf('schedule')
  if (scheduled.length > 0) await wakeOverlapWaiters(tx, scheduled)
  await wakeBackfills(tx, schedulesOf('manual'), now)
}

async function recordEndings(
  { log }: StoreParts,
  tx: Tx,
  ended: EndedRun[],
  retries: NewRun[],
  now: Date,
): Promise<string[]> {
  // These are the ends that settle a slot. Its schedule's record and the schedules that follow it go by them alone.
  const settled = await endsOfSlots(tx, ended, retries)
  const failingIds = await noteOutcomes(tx, settled, now)
  await handToFollowers(tx, settled, now)
  const succeeded = ended.filter(({ state }) => state === 'succeeded')
  await recordDeliveries(tx, succeeded, now)
  logEndings(log, ended)
  return failingIds
}

function alertIfWaitingForPerson({ run, patch }: RunChange): AlertEvent[] {
  if (patch.reason === run.reason || (patch.reason !== 'approval' && patch.reason !== 'awaiting')) return []
  return [alertOfWait(patch.reason === 'approval' ? 'approval_waiting' : 'job_awaiting', run)]
}
