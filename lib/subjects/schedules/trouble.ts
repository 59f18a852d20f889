import type { Locale } from '@/lib/base/locale'
import { type Phrase, say, sayTime } from '@/lib/base/phrase'
import { Prisma, type Schedule, type SchedulePeriod } from '@/lib/db/client'
import { describeRun } from '@/lib/subjects/runs/sentence'
import { resumesAt } from './forecast'
import type { ScheduleView } from './schemas'
import { isStall, NOTHING_TO_MEND } from './setbacks'
import { setbackOf } from './track-record'
import { LASTING_UPSTREAM_PROBLEMS, type UpstreamProblem } from './upstream-problems'

/** The schedules for which `troubleOf` finds something. The index `schedules_in_trouble` must hold them all. */
export const IN_TROUBLE: Prisma.ScheduleWhereInput = {
  OR: [
    { state: 'paused', pauseReason: { not: 'manual' } },
    { state: { not: 'ended' }, inputProblem: { not: Prisma.AnyNull } },
    {
      state: 'active',
      OR: [{ failureStreak: { gt: 0 } }, { setbackState: { not: null } }, { upstreamProblem: { not: null } }],
    },
  ],
}

/**
 * An SQL condition for schedules with trouble that their owners must fix. A pause or a series of failures counts only
 * if it began by `since`. A schedule that a person has paused does not count.
 */
export function needsMending(since: Date | Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(
    state = 'paused' AND "pauseReason" IN ('capability_withdrawn', 'failures', 'unreadable') AND "pausedAt" <= ${since}
    OR state = 'active' AND (
      "failureStreak" > 0 AND "failingSince" <= ${since}
      OR "inputProblem" IS NOT NULL
      OR "upstreamProblem" = ANY (${LASTING_UPSTREAM_PROBLEMS}::text[])
      OR "setbackReason" <> ALL (${NOTHING_TO_MEND}::text[])))`
}

type Pause = Pick<SchedulePeriod, 'pauseReason' | 'pausedBy' | 'pauseNote'>

export function describePause({ pauseReason, pausedBy, pauseNote }: Pause, locale: Locale): string {
  const cause = say(locale, `reasons.pause.${pauseReason ?? 'manual'}`, { name: pausedBy ?? '' })
  return pauseNote ? `${cause} ${say(locale, 'reasons.note', { text: pauseNote })}` : cause
}

/** The present pause, with what will end it. */
export function describeCurrentPause(schedule: Schedule, agentIsBack: boolean, locale: Locale): string {
  const { withdrawnAt, pausedUntilZone, timezone } = schedule
  const cause = describePause(schedule, locale)
  if (withdrawnAt) return `${cause} ${say(locale, agentIsBack ? 'reasons.agentIsBack' : 'reasons.agentIsAway')}`
  const end = resumesAt(schedule)
  if (!end) return cause
  return `${cause} ${say(locale, 'reasons.resumesAt', { time: sayTime(locale, end, pausedUntilZone ?? timezone) })}`
}

/** The most pressing thing that needs an owner. */
export function troubleOf(schedule: Schedule, locale: Locale): ScheduleView['trouble'] {
  const { state, pauseReason, failureStreak } = schedule
  if (state === 'ended') return null
  if (state === 'paused' && pauseReason !== 'manual') {
    return { code: 'paused_by_studio', reason: pauseReason, message: describePause(schedule, locale) }
  }
  const problem = schedule.inputProblem as (Phrase & { field: string }) | null
  if (problem) {
    const values = { field: problem.field, cause: say(locale, problem.key, problem.values) }
    return { code: 'input_rejected', reason: null, message: say(locale, 'reasons.inputRejected', values) }
  }
  if (state !== 'active') return null
  if (schedule.upstreamProblem) {
    const reason = schedule.upstreamProblem as UpstreamProblem
    return { code: 'upstream', reason, message: say(locale, `timing.problem.${reason}`) }
  }
  if (failureStreak > 0) {
    return { code: 'failing', reason: null, message: say(locale, 'reasons.failing', { count: failureStreak }) }
  }
  const setback = setbackOf(schedule)
  if (!setback) return null
  const { reason } = setback
  const code = isStall(setback) ? 'stalled' : setback.state === 'skipped' ? 'skipping' : 'unfinished'
  const cause = describeRun({ ...setback, detail: null }, locale) ?? ''
  return { code, reason, message: say(locale, `reasons.${code}`, { cause }).trim() }
}
