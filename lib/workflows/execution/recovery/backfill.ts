import { groupBy, keyBy, sumBy, uniq } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import type { z } from 'zod'
import { type Actor, requireWriter } from '@/lib/base/actor'
import { invalid, StudioError } from '@/lib/base/errors'
import type { Commit } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { lockCaller } from '@/lib/subjects/access/locks'
import { whyNotStart } from '@/lib/subjects/agents/start-guards'
import { audit } from '@/lib/subjects/audit/record'
import type { Gate } from '@/lib/subjects/runs/admission'
import { wakeBackfills } from '@/lib/subjects/runs/backfill-sql'
import { estimateCost } from '@/lib/subjects/runs/cost-estimate'
import { loadGates } from '@/lib/subjects/runs/gates'
import { queue } from '@/lib/subjects/runs/life/wait'
import { accessToSchedules, lockSchedules, unknownSchedule, visibleTo } from '@/lib/subjects/schedules/find'
import { auditOf } from '@/lib/subjects/schedules/notices'
import type { NewRun } from '@/lib/subjects/schedules/plan'
import { type ScheduleRow, selectSchedules } from '@/lib/subjects/schedules/row'
import { type ScheduleAccess, whyNotRunNow } from '@/lib/subjects/schedules/rules'
import { insertSlotRuns } from '@/lib/subjects/schedules/store-runs'
import { requireCallerRate, requireRoomToWait, UNSCHEDULED } from '../request'
import { getBackfill } from './backfill-progress'
import { findSlots, requirePastSlots } from './find-slots'
import { countRefusals } from './refusals'
import {
  type Backfill,
  type BackfillPreview,
  type createBackfillSchema,
  MAX_BACKFILL_JOBS,
  type PickedSlot,
  type SlotRange,
} from './schemas'
import { type SlotRecord, selectSlotRecords } from './slot-sql'

// A backfill is nothing but its runs: manual ones that share an id and are all stored at once. So it outlasts any
// restart, and each run meets the guards when its turn comes.

type Runnable = SlotRecord & { schedule: ScheduleRow }

interface Sorted {
  runnable: Runnable[]
  underWay: number
  /** One for each slot that is refused. */
  refusals: StudioError[]
  gates: Map<string, Gate>
}

function scheduleIdsOf(slots: PickedSlot[]): string[] {
  return uniq(slots.map(({ scheduleId }) => scheduleId))
}

/** Whoever may use Run now on a schedule may run its slots again. */
async function sortSlots(
  studio: Studio,
  tx: Tx,
  accesses: ScheduleAccess[],
  records: SlotRecord[],
  now: Date,
): Promise<Sorted> {
  const agentIds = accesses.map(({ agent }) => agent.id)
  const gates = await loadGates(studio, tx, agentIds, now)
  const byId = keyBy(accesses, ({ schedule }) => schedule.id)
  const sorted: Sorted = { runnable: [], underWay: 0, refusals: [], gates }
  for (const record of records) {
    const access = byId[record.scheduleId]
    if (!access) throw unknownSchedule()
    const { schedule } = access
    const refusal =
      whyNotStart(access, gates.get(schedule.agentId) as Gate, now, schedule.missionId) ?? whyNotRunNow(access)
    if (refusal) sorted.refusals.push(refusal)
    else if (record.underWay) sorted.underWay++
    else sorted.runnable.push({ ...record, schedule })
  }
  return sorted
}

export async function previewBackfill(studio: Studio, actor: Actor, range: SlotRange): Promise<BackfillPreview> {
  const { db } = studio
  const now = studio.clock.now()
  const { slots: found, more } = await findSlots(db, actor, range, now)
  const accesses = await accessToSchedules(db, actor, await selectSchedules(db, 'id', scheduleIdsOf(found)))
  const { runnable, underWay, refusals } = await sortSlots(
    studio,
    db,
    accesses,
    await selectSlotRecords(db, found),
    now,
  )

  const prices = new Map<string, number | null>()
  for (const scheduleId of scheduleIdsOf(runnable)) {
    prices.set(scheduleId, (await estimateCost(db, { scheduleId }, 1, now)).costPerJob)
  }
  const slots = runnable.map(({ scheduleId, schedule: { name, timezone }, slot, state, reason }) => ({
    ...{ scheduleId, scheduleName: name, timezone, slot: slot.toISOString(), state, reason },
    cost: prices.get(scheduleId) ?? null,
  }))
  const priced = slots.filter(({ cost }) => cost !== null)
  return {
    jobs: slots.length,
    cost: priced.length > 0 ? Number(sumBy(priced, ({ cost }) => cost ?? 0).toPrecision(12)) : null,
    unpricedJobs: slots.length - priced.length,
    slots,
    limit: MAX_BACKFILL_JOBS,
    more,
    underWay,
    refused: countRefusals(refusals, actor.locale),
  }
}

export async function createBackfill(
  studio: Studio,
  actor: Actor,
  { slots: picked, range, include }: z.output<typeof createBackfillSchema>,
  commit: Commit,
): Promise<Backfill> {
  requireWriter(actor)
  if (Boolean(picked) === Boolean(range)) throw invalid('slots', 'recovery.errors.slotsOrRange')
  const created = await commit(async (tx) => {
    await lockCaller(tx, actor.workspaceId, actor.userId)
    const slots = range ? await slotsOfRange(tx, actor, range, studio.clock.now()) : (picked ?? [])
    const where = { ...visibleTo(actor), id: { in: scheduleIdsOf(slots) } }
    const { accesses, now } = await lockSchedules(studio, tx, actor, where)
    // Read under the locks, so that a second request for a slot finds it under way or done.
    const repeatsAll = (range?.include ?? include) === 'all'
    const records = (await selectSlotRecords(tx, slots)).filter(({ done }) => repeatsAll || !done)
    if (picked && records.length === 0) throw new StudioError('conflict', 'recovery.errors.done')
    const { runnable, refusals, underWay, gates } = await sortSlots(studio, tx, accesses, records, now)
    // A range leaves out what its preview did. A slot that was asked for by name is not dropped in silence.
    if (refusals[0] && (picked || runnable.length === 0)) throw refusals[0]
    if (picked) await requirePastSlots(tx, records, now)
    if (runnable.length === 0) {
      throw new StudioError('conflict', underWay > 0 ? 'recovery.errors.underWay' : 'recovery.errors.nothing')
    }
    await requireCallerRate(studio, tx, actor, now)
    for (const [agentId, own] of Object.entries(groupBy(runnable, ({ schedule }) => schedule.agentId))) {
      requireRoomToWait(gates.get(agentId) as Gate, own.length)
    }
    return { id: await storeBackfill(studio, tx, actor, runnable, now) }
  })
  studio.wake()
  return getBackfill(studio, actor, created)
}

async function slotsOfRange(tx: Tx, actor: Actor, range: SlotRange, now: Date): Promise<PickedSlot[]> {
  const { slots, more } = await findSlots(tx, actor, range, now)
  if (more) throw invalid('range', 'recovery.errors.tooMany', { most: MAX_BACKFILL_JOBS })
  return slots
}

async function storeBackfill(studio: Studio, tx: Tx, actor: Actor, slots: Runnable[], now: Date): Promise<string> {
  const backfillId = newId()
  const runs = slots.map(({ schedule, slot, runId, upstreamRunId }): NewRun => {
    const { id: scheduleId, workspaceId, agentId, missionId, timeoutSeconds } = schedule
    return {
      ...UNSCHEDULED,
      ...queue('overlap', null),
      ...{ id: newId(), scheduleId, workspaceId, agentId, missionId, timeoutSeconds, dueAt: now },
      ...{ actorId: actor.userId, requestedBy: actor.name },
      ...{ backfillId, repeatedSlot: slot, retryOfId: runId, upstreamRunId },
    }
  })
  await insertSlotRuns(studio, tx, runs, now)
  await wakeBackfills(tx, scheduleIdsOf(slots), now)
  const entries = Object.values(groupBy(slots, ({ scheduleId }) => scheduleId)).map((own) => {
    const [first, last] = [own[0], own.at(-1)] as [Runnable, Runnable]
    const details = { slots: own.length, firstSlot: first.slot.toISOString(), lastSlot: last.slot.toISOString() }
    return auditOf(first.schedule, 'backfilled', details)
  })
  await audit(tx, actor, now, entries)
  return backfillId
}
