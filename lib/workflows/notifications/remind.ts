import { HOUR, later, MINUTE, startOfUtcDay } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { Prisma, type Schedule } from '@/lib/db/client'
import { selectRows } from '@/lib/db/rows'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { alertOf } from '@/lib/subjects/schedules/notices'
import { needsMending } from '@/lib/subjects/schedules/trouble'
import { selectUntoldFreezes } from './event-sql'

/** One hour for all schedules, so that an owner gets one reminder a day and not one for each. */
const REMINDER_HOUR_UTC = 7
/** Trouble newer than this has only just been announced. */
const REMIND_AFTER_MS = 12 * HOUR
export const LONG_FREEZE_MS = 15 * MINUTE
const REMINDER_BATCH = 250

const COLUMNS = [
  'id',
  'workspaceId',
  'agentId',
  'missionId',
  'pauseReason',
  'inputProblem',
  'upstreamProblem',
  'failureStreak',
  'setbackReason',
] as const

type Broken = Pick<Schedule, (typeof COLUMNS)[number]>

function reasonOf({ pauseReason, failureStreak, inputProblem, upstreamProblem, setbackReason }: Broken): string | null {
  if (pauseReason) return pauseReason
  if (inputProblem) return 'input_rejected'
  if (upstreamProblem) return upstreamProblem
  return failureStreak > 0 ? 'failing' : setbackReason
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
    const next = round.lastScheduleId ? Prisma.sql`id > ${round.lastScheduleId}::uuid` : Prisma.sql`true`
    const broken = await selectRows<Broken>(
      tx,
      'schedules',
      COLUMNS,
      Prisma.sql`${next} AND "deletedAt" IS NULL AND ${needsMending(later(dueAt, -REMIND_AFTER_MS))}
        ORDER BY id LIMIT ${REMINDER_BATCH}`,
    )
    const reminders = broken.map((schedule) => alertOf(schedule, 'still_broken', reasonOf(schedule)))
    await raiseAlerts(tx, now, reminders)
    const done = broken.length < REMINDER_BATCH
    await tx.alertReminderRound.update({ where: { dueAt }, data: { lastScheduleId: broken.at(-1)?.id, done } })
    return !done
  })
}

/** A freeze stops every schedule, so its owners get one alert for the workspace and no schedule is flagged. */
export async function remindOfFreezes({ db, clock }: Studio): Promise<void> {
  const now = clock.now()
  const frozen = await selectUntoldFreezes(db, later(now, -LONG_FREEZE_MS), now)
  await raiseAlerts(
    db,
    now,
    frozen.map(({ workspaceId }) => ({ kind: 'workspace_frozen', workspaceId })),
  )
}
