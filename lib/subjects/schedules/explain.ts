import { attempt } from 'es-toolkit'
import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import type { Locale } from '@/lib/base/locale'
import { say, sayTime } from '@/lib/base/phrase'
import { DAY, later, MINUTE, SECOND, toIso } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { localDay } from '@/lib/cron/zone'
import type { Db, Schedule } from '@/lib/db/client'
import { mayWaitBehind, waitAmong } from '@/lib/subjects/runs/admission'
import { selectSiblings } from '@/lib/subjects/runs/admission-sql'
import { selectBlockers } from '@/lib/subjects/runs/blocker-sql'
import { describeDayOff } from '@/lib/subjects/runs/day-off'
import type { RunRow } from '@/lib/subjects/runs/row'
import { describeRun, describeWait } from '@/lib/subjects/runs/sentence'
import { shownState } from '@/lib/subjects/runs/shown-state'
import { isAdmitted, isWaiting } from '@/lib/subjects/runs/states'
import { movesIn } from '@/lib/timing/pinned-moves'
import { dependsOnDaysOff, isMoved } from '@/lib/timing/timing'
import { loadConditions } from './conditions'
import { type DaysOff, nameOfDayOff } from './days-off'
import { describeRetries, lastMade } from './describe-retries'
import { unknownSchedule, visibleTo } from './find'
import { type Forecast, forecastSlot } from './forecast'
import { describeHindrance } from './hindrance'
import { lookInto, type Surroundings } from './periods'
import { isPinnedOff } from './pinned-days'
import { selectRetriesOf } from './retry-sql'
import type { Explanation, explainQuerySchema } from './schemas'
import { slotsFor } from './slots'
import { describePause } from './trouble'

/** The shortest that the retention setting can be. */
const LEAST_RETENTION_MS = DAY

interface Question extends Surroundings {
  schedule: Schedule
  /** The slot in the minute that was asked about, or else the minute's start. */
  minute: Date
  now: Date
  locale: Locale
  daysOff: DaysOff
  /** Forecasts a slot by the terms that the schedule had in that minute. Returns null if its timing cannot be read. */
  forecast(slot: Date): Forecast | null
}

interface Finding extends Pick<Explanation, 'outcome'> {
  reason?: string | null
  /** Sentences that follow the outcome's own. */
  causes?: (string | null | undefined)[]
  dueAt?: Date
}

/** What happened to a schedule in the minute of an instant, or will, and why. It works for deleted schedules too. */
export async function explainSchedule(
  studio: Studio,
  actor: Actor,
  { id, at }: z.output<typeof explainQuerySchema>,
): Promise<Explanation> {
  const { db, clock } = studio
  const { locale } = actor
  const schedule = await db.schedule.findFirst({ where: { ...visibleTo(actor), deletedAt: undefined, id } })
  if (!schedule) throw unknownSchedule()
  const now = clock.now()
  const asked = new Date(Math.floor(at.getTime() / MINUTE) * MINUTE)
  const { instant: minute, ...around } = await lookInto(db, id, asked)
  const { period } = around
  const terms =
    !period || period.number === schedule.revision ? schedule : { ...schedule, ...period, pausedUntil: null }
  const conditions = await loadConditions(studio, db, [terms], now)
  const forecast = (slot: Date): Forecast | null => attempt(() => forecastSlot(terms, conditions, slot))[1]
  const question = { ...around, schedule, minute, now, locale, forecast, daysOff: conditions.daysOff }

  const run = await runOf(db, id, minute, around.isSlot)
  const finding = run ? ofRun(run, question) : await withoutRun(db, question)
  const retries = run ? await selectRetriesOf(db, [run]) : []
  const lastTry = lastMade(retries)
  const { outcome, causes = [], dueAt } = finding
  const { reason = null } = lastTry ?? finding
  const behind = outcome === 'upcoming' && (!reason || reason === 'overlap') && (await describeWaitAhead(db, question))
  const time = attempt(() => sayTime(locale, minute, terms.timezone))[1] ?? sayTime(locale, minute)
  const opening = say(locale, retries.length > 0 ? 'recovery.try.first' : `explain.${outcome}`, {
    time,
    state: run ? shownState(run) : '',
  })
  const sentences = [opening, ...causes, ...describeRetries(retries, locale, terms.timezone), behind]
  return {
    at: asked.toISOString(),
    isSlot: around.isSlot || run !== null,
    outcome,
    reason,
    message: sentences.filter(Boolean).join(' '),
    dueAt: toIso(dueAt),
    runId: (lastTry ?? run)?.id ?? null,
    runState: (lastTry ?? run)?.state ?? null,
    causeRunId: (run && (await selectBlockers(db, [run])).get(run.id)) ?? null,
    previousSlot: toIso(around.previousSlot),
    nextSlot: toIso(around.nextSlot),
  }
}

/** The slot's own run, or the row that stands for the stretch of skipped slots that it is in. */
async function runOf(db: Db, scheduleId: string, minute: Date, isSlot: boolean): Promise<RunRow | null> {
  const run = await db.run.findFirst({
    where: { scheduleId, scheduledFor: { lte: minute } },
    orderBy: { scheduledFor: 'desc' },
  })
  const covers = run?.scheduledFor?.getTime() === minute.getTime() || (isSlot && (run?.missedThrough ?? 0) >= minute)
  return covers ? (run as unknown as RunRow) : null
}

/** Names what the previous run waits for, and what admission does with the slot if that run has not ended by then. */
async function describeWaitAhead(db: Db, { schedule, now, locale }: Question): Promise<string | null> {
  const begun = (await selectSiblings(db, [schedule.id], now)).filter(({ state }) => state !== 'planned')
  const wait = waitAmong(begun.filter(({ state }) => isAdmitted(state)))
  if (!wait) return null
  const fate = mayWaitBehind(schedule, begun) ? 'waits' : 'skipped'
  return say(locale, 'explain.waitAhead', { what: describeWait(wait, locale), fate })
}

function ofRun(run: RunRow, { minute, now, locale, forecast }: Question): Finding {
  const { state, reason, dueAt, missedThrough } = run
  const cause = describeRun(run, locale)
  if (missedThrough) return { outcome: 'skipped', reason, causes: [cause] }
  const coming = dueAt > now ? forecast(minute) : null
  if (coming && state === 'planned') return ofForecast(coming, locale)

  const early = coming && run.attemptCount > 0 ? describeHindrance('already_run', locale) : null
  const told = { reason, dueAt, causes: [cause, describeDelay(minute, dueAt, locale), early] }
  if (state === 'planned') return { ...told, outcome: 'overdue' }
  if (state === 'skipped') return { ...told, outcome: 'skipped' }
  if (isWaiting(state)) return { ...told, outcome: 'waiting' }
  return { ...told, outcome: state === 'cancelled' && !run.startedAt ? 'cancelled' : 'ran' }
}

function ofForecast({ slot, dueAt, startAt, reason, dayName, behind }: Forecast, locale: Locale): Finding {
  // `describeWaitAhead` says this in more detail.
  if (behind || reason === 'overlap')
    return { outcome: 'upcoming', reason, dueAt, causes: [describeDelay(slot, dueAt, locale)] }
  const held = startAt > dueAt ? say(locale, 'explain.startsAfterFreeze') : null
  const causes = [describeDelay(slot, dueAt, locale), reason ? describeHindrance(reason, locale, dayName) : held]
  return { outcome: 'upcoming', reason, dueAt, causes }
}

function describeDelay(slot: Date, dueAt: Date, locale: Locale): string | null {
  const seconds = (dueAt.getTime() - slot.getTime()) / SECOND
  return seconds > 0
    ? say(locale, 'explain.spread', { minutes: Math.floor(seconds / 60), seconds: seconds % 60 })
    : null
}

async function withoutRun(db: Db, question: Question): Promise<Finding> {
  const { schedule, period, minute, now, locale, isSlot } = question
  if (!period) return { outcome: 'not_created' }
  if (period.deleted) return { outcome: 'ended', reason: 'deleted', causes: [say(locale, 'reasons.sentence.deleted')] }
  const forecast = question.forecast(minute)
  const hindrance = forecast?.reason ?? (period.state === 'paused' && !forecast ? 'paused' : null)
  if (hindrance === 'ended' || hindrance === 'not_started') return { outcome: hindrance }
  if (hindrance === 'paused' || (hindrance === 'capability_withdrawn' && period.state === 'paused')) {
    const pause = hindrance === 'paused' ? period : { pauseReason: hindrance, pausedBy: null, pauseNote: null }
    return { outcome: 'paused', reason: pause.pauseReason, causes: [describePause(pause, locale)] }
  }
  if (!isSlot || !forecast)
    return { outcome: 'not_due', causes: [describeSpreadInto(question), describeNoSlot(question)] }
  if (minute > now) return ofForecast(forecast, locale)

  // The engine has yet to end the pause, or to plan the slot.
  const isAwaited = period.state === 'paused' || (schedule.nextSlotAt !== null && schedule.nextSlotAt <= minute)
  if (isAwaited) return { outcome: 'overdue' }
  return { outcome: (await wasPruned(db, question)) ? 'pruned' : 'unrecorded' }
}

/** Says why a minute that could be taken for a slot is none. */
function describeNoSlot({ period, minute, locale, daysOff }: Question): string | null {
  if (period?.after) return say(locale, 'timing.explain.follows')
  if (!period) return null
  const day = Date.parse(localDay(minute, period.timezone))
  const pinnedTo = movesIn(period.pinnedDays).get(day) ?? day
  if (!isMoved(period) && pinnedTo === day) return null
  const unmoved = { ...period, onDayOff: 'skip' as const, pinnedDays: [] }
  const [, count] = attempt(() => slotsFor(unmoved, undefined).count(later(minute, -1), later(minute, MINUTE - 1)))
  if (!count || dependsOnDaysOff(unmoved)) return null
  if (pinnedTo !== day) return say(locale, 'timing.explain.keptMove', { side: pinnedTo < day ? 'before' : 'after' })
  const isGivenBack = isPinnedOff(period.pinnedDays, localDay(minute, period.timezone))
  const moved = say(locale, `timing.explain.${isGivenBack ? 'movedAlready' : 'moved'}`, { onDayOff: period.onDayOff })
  const name = nameOfDayOff(daysOff, period, minute)
  return name ? `${moved} ${describeDayOff(name, locale)}` : moved
}

/** If a spread moved the previous slot's start into this minute, returns a sentence that names that slot. */
function describeSpreadInto({ previousSlot, period, minute, locale, forecast }: Question): string | null {
  const dueAt = previousSlot && period && period.since < previousSlot && forecast(previousSlot)?.dueAt
  if (!dueAt || dueAt < minute || dueAt >= later(minute, MINUTE)) return null
  return say(locale, 'explain.spreadInto', { time: sayTime(locale, previousSlot, period.timezone) })
}

/**
 * Whether retention removed the slot's run. The setting may have changed since, so this goes by whether any older run
 * is left: retention removes the oldest first.
 */
async function wasPruned(db: Db, { schedule: { workspaceId }, minute, now }: Question): Promise<boolean> {
  if (minute > later(now, -LEAST_RETENTION_MS)) return false
  const older = await db.run.findFirst({
    where: { workspaceId, open: false, finishedAt: { lt: minute } },
    orderBy: { finishedAt: 'asc' },
    select: { id: true },
  })
  return older === null
}
