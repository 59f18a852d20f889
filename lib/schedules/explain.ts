import { attempt } from 'es-toolkit'
import type { z } from 'zod'
import { isDayOff, loadDaysOff } from '@/lib/calendars/days-off'
import type { Actor } from '@/lib/core/actor'
import type { Locale } from '@/lib/core/locale'
import { say, sayTime } from '@/lib/core/phrase'
import type { Studio } from '@/lib/core/studio'
import { DAY, later, MINUTE, toIso } from '@/lib/core/time'
import type { Timing } from '@/lib/cron/read'
import type { Db, Schedule, SchedulePeriod } from '@/lib/db/client'
import type { RunRow } from '@/lib/runs/row'
import { describeRun } from '@/lib/runs/sentence'
import { isWaiting } from '@/lib/runs/states'
import { fellInFreeze } from '@/lib/workspace/freeze'
import { unknownSchedule, visibleTo } from './find'
import type { Explanation, explainQuerySchema } from './schemas'
import { lastSlots, nextSlot } from './slots'
import { describePause } from './trouble'

/** Longer than the longest gap between two slots, from one 29 February on a given weekday to the next. */
const LOOK_BACK_MS = 41 * 366 * DAY

interface Finding extends Pick<Explanation, 'outcome'> {
  reason?: string | null
  /** A sentence that follows the outcome's own. */
  cause?: string | null
}

/** What happened to a schedule in the minute of an instant, or will, and why. It answers for deleted ones too. */
export async function explainSchedule(
  studio: Studio,
  actor: Actor,
  { id, at }: z.output<typeof explainQuerySchema>,
): Promise<Explanation> {
  const { db } = studio
  const schedule = await db.schedule.findFirst({ where: { ...visibleTo(actor), deletedAt: undefined, id } })
  if (!schedule) throw unknownSchedule()
  const minute = new Date(Math.floor(at.getTime() / MINUTE) * MINUTE)
  const period = await db.schedulePeriod.findFirst({
    where: { scheduleId: id, since: { lt: minute } },
    orderBy: { number: 'desc' },
  })
  const { cron, timezone } = period ?? schedule
  const around = slotsAround({ cron, timezone }, minute)
  const run = await runOf(db, id, minute, around.isSlot)
  const finding = run
    ? ofRun(run, minute, studio.clock.now(), actor.locale)
    : await withoutRun(studio, actor, { schedule, period, minute, isSlot: around.isSlot })

  const time = attempt(() => sayTime(actor.locale, minute, timezone))[1] ?? sayTime(actor.locale, minute)
  const opening = say(actor.locale, `explain.${finding.outcome}`, { time, state: run?.state ?? '' })
  return {
    ...around,
    at: minute.toISOString(),
    isSlot: around.isSlot || run !== null,
    outcome: finding.outcome,
    reason: finding.reason ?? null,
    message: finding.cause ? `${opening} ${finding.cause}` : opening,
    runId: run?.id ?? null,
    runState: run?.state ?? null,
    causeRunId: run?.reason === 'overlap' ? await runAhead(db, run) : null,
  }
}

function slotsAround(timing: Timing, minute: Date): Pick<Explanation, 'isSlot' | 'previousSlot' | 'nextSlot'> {
  const [, around] = attempt(() => ({
    isSlot: nextSlot(timing, later(minute, -1))?.getTime() === minute.getTime(),
    previousSlot: toIso(lastSlots(timing, later(minute, -LOOK_BACK_MS), later(minute, -1), 1)[0]),
    nextSlot: toIso(nextSlot(timing, minute)),
  }))
  return around ?? { isSlot: false, previousSlot: null, nextSlot: null }
}

/** The slot's own run, or the row that stands for the stretch of missed slots that it is in. */
async function runOf(db: Db, scheduleId: string, minute: Date, isSlot: boolean): Promise<RunRow | null> {
  const run = await db.run.findFirst({
    where: { scheduleId, scheduledFor: { lte: minute } },
    orderBy: { scheduledFor: 'desc' },
  })
  const covers = run?.scheduledFor?.getTime() === minute.getTime() || (isSlot && (run?.missedThrough ?? 0) >= minute)
  return covers ? (run as unknown as RunRow) : null
}

async function runAhead(db: Db, { scheduleId, scheduledFor }: RunRow): Promise<string | null> {
  const ahead = await db.run.findFirst({
    where: {
      scheduleId,
      scheduledFor: { lt: scheduledFor ?? undefined },
      OR: [{ open: true }, { state: { not: 'skipped' } }],
    },
    orderBy: { scheduledFor: 'desc' },
    select: { id: true },
  })
  return ahead?.id ?? null
}

function ofRun(run: RunRow, minute: Date, now: Date, locale: Locale): Finding {
  const { state, reason } = run
  const told = { reason, cause: describeRun(run, locale) }
  if (state === 'planned') return { ...told, outcome: minute > now || run.dueAt > now ? 'upcoming' : 'overdue' }
  if (state === 'skipped') return { ...told, outcome: 'skipped' }
  if (isWaiting(state)) return { ...told, outcome: 'waiting' }
  return { ...told, outcome: state === 'cancelled' && !run.startedAt ? 'cancelled' : 'ran' }
}

async function withoutRun(
  { db, clock, settings }: Studio,
  { locale, workspaceId }: Actor,
  {
    schedule,
    period,
    minute,
    isSlot,
  }: { schedule: Schedule; period: SchedulePeriod | null; minute: Date; isSlot: boolean },
): Promise<Finding> {
  const now = clock.now()
  if (!period) return { outcome: 'not_created' }
  if (period.deleted) return { outcome: 'ended', reason: 'deleted', cause: say(locale, 'reasons.sentence.deleted') }
  if (period.state === 'ended' || (period.endsAt && period.endsAt < minute)) return { outcome: 'ended' }
  const { revision, pausedUntil, withdrawnAt } = schedule
  const overByThen = period.number === revision && pausedUntil && pausedUntil <= minute && !withdrawnAt
  if (period.state === 'paused' && !overByThen) {
    return { outcome: 'paused', reason: period.pauseReason, cause: describePause(period, locale) }
  }
  if (period.startsAt && period.startsAt > minute) return { outcome: 'not_started' }
  if (!isSlot) return { outcome: 'not_due' }
  if (minute <= now) {
    const awaited = overByThen || (schedule.nextSlotAt && schedule.nextSlotAt <= minute)
    return { outcome: settings.retentionDays && !awaited ? 'pruned' : 'overdue' }
  }

  const frozen = fellInFreeze(await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } }), minute)
  const reason = isDayOff(await loadDaysOff(db, [schedule]), schedule, minute) ? 'excluded' : frozen ? 'frozen' : null
  return { outcome: 'upcoming', reason, cause: reason && say(locale, `explain.willSkip.${reason}`) }
}
