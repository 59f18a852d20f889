import { later } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { isolatingFaults } from '@/lib/db/isolate'
import { isOutage, UnreadableRow } from '@/lib/db/outage'
import { patchRows, splitBySize } from '@/lib/db/rows'
import { lockAgents } from '@/lib/subjects/agents/lock'
import type { AgentRow } from '@/lib/subjects/runs/row'
import { storeFollowUps } from '@/lib/subjects/schedules/follow-ups'
import { loadPlanConditions, planSlots } from '@/lib/subjects/schedules/plan'
import { isUnreadable } from '@/lib/subjects/schedules/readable'
import { type ScheduleRow, selectSchedules } from '@/lib/subjects/schedules/row'
import { pauseUnreadable } from '@/lib/subjects/schedules/stop'
import { insertSlotRuns } from '@/lib/subjects/schedules/store-runs'
import { applyTimedChanges } from '@/lib/subjects/schedules/timed-change'
import { selectWaitingFollowers } from '@/lib/subjects/schedules/upstream-endings'
import { countDueSchedules, selectChangingSchedules, selectDueSchedules } from './sql'
import { LONGEST_LOOK_AHEAD_MS, lookAheadMs, POLL_MS } from './timing'

const MOST_PER_BATCH = 500

type Work = (studio: Studio, tx: Tx, schedules: ScheduleRow[], now: Date) => Promise<unknown>

/** Writes and queues the runs of slots that are due soon. Returns whether more slots may be due. */
export async function planDueSlots(studio: Studio, now: Date): Promise<boolean> {
  const aheadMs = lookAheadMs(await countDueSchedules(studio.db, later(now, LONGEST_LOOK_AHEAD_MS)))
  const due = await selectDueSchedules(studio.db, later(now, aheadMs), MOST_PER_BATCH)
  return workOn(studio, due, (...batch) => plan(...batch, aheadMs))
}

/** Writes and queues the runs that follow the ends of other schedules' runs. Returns whether more may be left. */
export async function planFollowers(studio: Studio): Promise<boolean> {
  return workOn(studio, await selectWaitingFollowers(studio.db, MOST_PER_BATCH), storeFollowUps)
}

/** Ends the timed pauses and the schedules whose end has come. Returns whether more may be left. */
export async function endDuePausesAndSchedules(studio: Studio, now: Date): Promise<boolean> {
  return workOn(studio, await selectChangingSchedules(studio.db, now, MOST_PER_BATCH), applyTimedChanges)
}

/**
 * Does the work on the schedules under their agents' locks, and returns whether there were any. It throws if a bug made
 * every one of them fail.
 */
async function workOn(studio: Studio, due: AgentRow[], work: Work): Promise<boolean> {
  const { db, clock, log } = studio
  const bugs: unknown[] = []

  async function workUnderLock(tx: Tx, some: AgentRow[]): Promise<void> {
    await lockAgents(
      tx,
      some.map(({ agentId }) => agentId),
    )
    const ids = some.map(({ id }) => id)
    const schedules = await selectSchedules(tx, 'id', ids)
    await work(studio, tx, schedules, clock.now()).catch((cause: unknown) => {
      const unreadable = schedules.find((schedule) => isUnreadable(schedule, clock.now()))
      throw unreadable && !isOutage(cause) ? new UnreadableRow(`Schedule ${unreadable.id}`, { cause }) : cause
    })
  }

  const batches = await splitBySize(db, 'schedules', due)
  const until = later(clock.now(), POLL_MS)
  for (const batch of batches) {
    await isolatingFaults(batch, (some) => db.$transaction((tx) => workUnderLock(tx, some)), {
      quarantine(schedule, err) {
        log.error({ err, scheduleId: schedule.id }, 'A schedule could not be read, and is paused')
        return db.$transaction((tx) => pauseUnreadable(studio, tx, schedule, clock.now()))
      },
      leave: (_, error) => bugs.push(error),
    })
    // Stop early if this is slow, since the engine takes no delivery and stores no heartbeat until this returns.
    if (bugs.length === 0 && clock.now() >= until) break
  }
  if (bugs.length > 0 && bugs.length === due.length) throw bugs[0]
  return due.length > 0
}

async function plan(studio: Studio, tx: Tx, stored: ScheduleRow[], now: Date, aheadMs: number): Promise<void> {
  const schedules = await applyTimedChanges(studio, tx, stored, now)
  const conditions = await loadPlanConditions(tx, schedules, now)
  const plans = schedules
    .map((schedule) => ({ id: schedule.id, ...planSlots(schedule, conditions, now, later(now, aheadMs)) }))
    .filter(({ runs }) => runs.length > 0)

  const runs = plans.flatMap((planned) => planned.runs)
  await insertSlotRuns(studio, tx, runs, now)
  await patchRows(
    tx,
    'schedules',
    plans.map(({ id, nextSlotAt, plannedSlotAt }) => ({ id, nextSlotAt, plannedSlotAt })),
  )
}
