import { SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { Prisma, type Schedule, type Tx } from '@/lib/db/client'
import { patchRows, selectRows } from '@/lib/db/rows'
import { rebuildBuiltinQueue } from '@/lib/drivers/builtin/queue'
import { lockAllAgents } from '@/lib/subjects/agents/lock'
import { audit, ENGINE } from '@/lib/subjects/audit/record'
import { createStartQueue, DELIVERY_QUEUE, enqueueRuns, requeueUnsentRuns } from '@/lib/subjects/runs/start-queue'
import { changeSchedules, pausedFor, type ScheduleChange, storedSlots } from '@/lib/subjects/schedules/change'
import { FORECAST_COLUMNS } from '@/lib/subjects/schedules/forecast'
import { auditOf } from '@/lib/subjects/schedules/notices'
import { selectSchedules } from '@/lib/subjects/schedules/row'
import { loadDaysOffForSlots } from '@/lib/subjects/schedules/slots'
import { pauseSchedules } from '@/lib/subjects/schedules/stop'
import { rewindMessages } from '@/lib/workflows/notifications/rewind'
import { forgetSetbacks, forgetTheFuture, replanMissedSlots, selectPeriodsToRestore } from './rewind-sql'

/** A smaller step back needs no repair, since it only delays the next slot a little. */
const REWIND_BEYOND_MS = 30 * SECOND

export function clockWentBack(latestHeartbeatAt: Date | null, now: Date): boolean {
  return latestHeartbeatAt !== null && latestHeartbeatAt.getTime() - now.getTime() > REWIND_BEYOND_MS
}

/** Undoes what happened too soon while the clock was ahead. A slot that already ran does not run again. */
export async function rewind(studio: Studio): Promise<void> {
  const { db, clock, log, boss } = studio
  log.warn('The clock went back, so what it ended too soon is undone and every next slot is worked out again')
  // This comes before the heartbeats are put back, so that it is done again after a crash.
  await rewindMessages(studio)
  await db.$transaction(async (tx) => {
    await lockAllAgents(tx)
    const now = clock.now()
    const restorations = await findRestorations(tx, now)
    await planFromNow(tx, now)
    await forgetSetbacks(tx, now)
    await replanMissedSlots(tx, now)
    await forgetTheFuture(tx, now)
    await restore(studio, tx, restorations, now)
    const unsent = await selectRows<{ id: string; agentId: string }>(
      tx,
      'runs',
      ['id', 'agentId'],
      Prisma.sql`open AND state IN ('planned', 'starting')`,
    )
    await enqueueRuns(
      boss,
      tx,
      unsent.map((run) => ({ ...run, dueAt: now })),
    )
  })
  // pg-boss stores with the queue when it last looked for dead nodes, and would not look again until the clock reached
  // that time. Creating the queue anew resets it.
  await boss.deleteQueue(DELIVERY_QUEUE)
  await createStartQueue(boss)
  await requeueUnsentRuns(boss, db, clock.now())
  await rebuildBuiltinQueue({ boss, db })
}

async function planFromNow(tx: Tx, now: Date): Promise<void> {
  const ahead = Prisma.sql`state = 'active' AND coalesce("nextSlotAt" > ${now}, true)`
  const schedules = await selectRows<Schedule>(tx, 'schedules', FORECAST_COLUMNS, ahead)
  const daysOff = await loadDaysOffForSlots(tx, schedules)
  await patchRows(
    tx,
    'schedules',
    schedules.map((each) => ({ id: each.id, ...storedSlots(each, daysOff, now) })),
  )
}

/** Returns, by schedule id, the patch that undoes a premature end of the schedule or of its pause. */
async function findRestorations(tx: Tx, now: Date): Promise<Map<string, Partial<Schedule>>> {
  const periods = await selectPeriodsToRestore(tx, now)
  return new Map(
    periods.map(({ scheduleId, since, schedulable, archived, archivedBy, ...pause }) => {
      const paused = pause.state === 'paused'
      // If the agent was withdrawn while the schedule was ended, the withdrawal missed it, so it is applied now.
      const withdrawn = !schedulable && { withdrawnAt: now, ...(!paused && pausedFor('capability_withdrawn', now)) }
      // So did the archiving of its mission.
      const shelved = archived && { ...pausedFor('manual', now), pausedBy: archivedBy }
      return [scheduleId, { ...pause, pausedAt: paused ? since : null, ...withdrawn, ...shelved }]
    }),
  )
}

async function restore(studio: Studio, tx: Tx, patches: Map<string, Partial<Schedule>>, now: Date): Promise<void> {
  const schedules = await selectSchedules(tx, 'id', patches.keys())
  const changes = schedules.map((schedule): ScheduleChange => ({ schedule, patch: patches.get(schedule.id) ?? {} }))
  const to = (state: Schedule['state']): ScheduleChange[] => changes.filter(({ patch }) => patch.state === state)
  await pauseSchedules(studio, tx, ENGINE, to('paused'), now, 'restored')
  const resumed = await changeSchedules(studio, tx, to('active'), now)
  await audit(
    tx,
    ENGINE,
    now,
    resumed.map((schedule) => auditOf(schedule, 'restored')),
  )
}
