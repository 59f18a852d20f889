import type { Studio } from '@/lib/core/studio'
import { HOUR, later, startOfUtcDay } from '@/lib/core/time'
import { Prisma, type Schedule } from '@/lib/db/client'
import { alertOf } from '@/lib/schedules/notices'
import { raiseAlerts } from './raise'

/** One hour for all schedules, so that an owner gets one reminder a day and not one for each. */
export const REMINDER_HOUR_UTC = 7
/** Trouble newer than this has only just been announced. */
export const REMIND_AFTER_MS = 12 * HOUR
const REMINDER_BATCH = 250

/** An owner who pauses a schedule has dealt with it, and a missed slot leaves nothing to mend. */
function brokenSince(instant: Date): Prisma.ScheduleWhereInput[] {
  const before = { lte: instant }
  return [
    { state: 'paused', pauseReason: { in: ['capability_withdrawn', 'failures', 'unreadable'] }, pausedAt: before },
    { state: 'active', failingSince: before },
    { state: 'active', inputProblem: { not: Prisma.AnyNull } },
    { state: 'active', skipping: { not: 'missed' } },
  ]
}

function reasonOf({ pauseReason, failingSince, inputProblem, skipping }: Omit<Schedule, 'input'>): string | null {
  if (pauseReason) return pauseReason
  if (inputProblem) return 'input_rejected'
  return failingSince ? 'failing' : skipping
}

/** Raises one batch of today's reminders, once their hour has come. True if more may be left. */
export async function remindBatch({ db, clock }: Studio): Promise<boolean> {
  const now = clock.now()
  const dueAt = later(startOfUtcDay(now), REMINDER_HOUR_UTC * HOUR)
  if (now < dueAt || (await db.alertReminderRound.count({ where: { dueAt, done: true } }))) return false

  return db.$transaction(async (tx) => {
    // The update changes nothing, but makes other nodes wait for this batch.
    const round = await tx.alertReminderRound.upsert({ where: { dueAt }, create: { dueAt }, update: { dueAt } })
    if (round.done) return false
    const broken = await tx.schedule.findMany({
      where: {
        id: { gt: round.lastScheduleId ?? undefined },
        deletedAt: null,
        OR: brokenSince(later(dueAt, -REMIND_AFTER_MS)),
      },
      omit: { input: true },
      orderBy: { id: 'asc' },
      take: REMINDER_BATCH,
    })
    const reminders = broken.map((schedule) => alertOf(schedule, 'still_broken', reasonOf(schedule)))
    await raiseAlerts(tx, now, reminders)
    const done = broken.length < REMINDER_BATCH
    await tx.alertReminderRound.update({ where: { dueAt }, data: { lastScheduleId: broken.at(-1)?.id, done } })
    return !done
  })
}
