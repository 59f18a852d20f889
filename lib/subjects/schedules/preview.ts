import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import type { Locale } from '@/lib/base/locale'
import { type Phrase, say } from '@/lib/base/phrase'
import { DAY, later, startOfUtcDay } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { describeTiming, runsPerDay, shortestGapSeconds } from '@/lib/cron/describe'
import { nextRuns } from '@/lib/cron/next'
import { readTiming, type Timing } from '@/lib/cron/read'
import { timingWarnings } from '@/lib/cron/warnings'
import { localDay, offsetAt } from '@/lib/cron/zone'
import { findAgent } from '@/lib/subjects/agents/find'
import { loadConditions } from './conditions'
import { type DaysOff, endOfDay } from './days-off'
import { visibleTo } from './find'
import { type Conditions, type Forecast, type Forecastable, forecastSlot, nextDifferentSlot } from './forecast'
import { labelHindrance } from './hindrance'
import {
  type CronPreview,
  type cronPreviewQuerySchema,
  PREVIEWED_RUNS,
  type SchedulePreview,
  type schedulePreviewQuerySchema,
} from './preview-schemas'
import { sizeSchedule } from './sizing'
import { nextSlot } from './slots'
import { firstComingSlot, nextRunOf } from './upcoming'

/** The most skipped slots that a preview lists, since more would push the real runs out of sight. */
const LISTED_SKIPS = 3
const WARNED_SPAN = 366 * DAY

type Query = z.output<typeof schedulePreviewQuerySchema>

interface Warning {
  code: string
  phrase: Phrase
}

export async function previewCron(
  { clock }: Studio,
  { locale }: Actor,
  { cron, timezone, after = clock.now(), count }: z.output<typeof cronPreviewQuerySchema>,
): Promise<CronPreview> {
  const timing = readTiming(cron, timezone, after)
  return { ...outline(timing, after, locale), next: nextRuns(timing, after, count).map((run) => run.toISOString()) }
}

/** What a schedule would do and cost if it were saved as it stands. */
export async function previewSchedule(studio: Studio, actor: Actor, query: Query): Promise<SchedulePreview> {
  const { db, clock } = studio
  const { workspaceId, locale } = actor
  const { scheduleId, startsAt, endsAt } = query
  const now = clock.now()
  const timing = readTiming(query.cron, query.timezone, now)
  const agent = query.agent ? await findAgent(db, actor, query.agent) : null
  const stored = scheduleId ? await db.schedule.findFirst({ where: { ...visibleTo(actor), id: scheduleId } }) : null
  const calendars = await db.calendar.findMany({
    where: { workspaceId, id: { in: query.calendarIds } },
    select: { id: true },
  })
  const terms = { ...timing, startsAt, endsAt, calendarIds: calendars.map(({ id }) => id) }
  const proposal: Forecastable = {
    ...stored,
    ...terms,
    workspaceId,
    agentId: stored?.agentId ?? agent?.id,
    spreadSeconds: query.spreadSeconds ?? stored?.spreadSeconds,
    // A later end brings an ended schedule back, paused.
    state: stored?.state === 'ended' ? 'paused' : stored?.state,
  }
  const conditions = await loadConditions(studio, db, [proposal], now)
  const { daysOff } = conditions

  // Sizing is for the long run, so a pause, a freeze or a spent budget does not put it off.
  const firstRun = nextRunOf(terms, { daysOff }, now)
  const outlasts = (seconds: number): boolean => seconds >= shortestGapSeconds(timing, now)
  const unfollowed = agent?.kind === 'remote' && agent.syncAction === null ? agent : null
  const warnings = lostDaysWarning(terms, daysOff, now)
  if (unfollowed && outlasts(query.timeoutSeconds ?? unfollowed.timeoutSeconds)) {
    warnings.push({ code: 'unfollowed', phrase: { key: 'editor.preview.unfollowed' } })
  }
  const candidate = { id: scheduleId, estimatedTokens: query.estimatedTokens, terms, daysOff }
  return {
    ...outline(timing, now, locale, warnings),
    next: viewSlots(comingSlots(proposal, conditions, now), timing, now, locale),
    sizing:
      agent && firstRun
        ? await sizeSchedule(studio, agent, { ...candidate, from: startOfUtcDay(firstRun.slot) })
        : null,
    asksDuration: unfollowed !== null && outlasts(unfollowed.timeoutSeconds),
  }
}

function outline(timing: Timing, now: Date, locale: Locale, more: Warning[] = []): Omit<CronPreview, 'next'> {
  return {
    ...timing,
    description: describeTiming(timing, locale),
    runsPerDay: runsPerDay(timing, now),
    warnings: [...timingWarnings(timing, now), ...more].map(({ code, phrase }) => ({
      code,
      message: say(locale, phrase.key, phrase.values),
    })),
  }
}

/** The next runs, and among them the first few skips. If no run is to come, the next slots show the rhythm instead. */
function comingSlots(proposal: Forecastable, conditions: Conditions, now: Date): Forecast[] {
  const willRun = nextRunOf(proposal, conditions, now) !== null
  const listed: Forecast[] = []
  let skips = 0
  let slot = firstComingSlot(proposal, conditions, now)
  while (slot && listed.length - skips < PREVIEWED_RUNS) {
    const forecast = forecastSlot(proposal, conditions, slot)
    const isSkip = willRun && forecast.reason !== null
    if (isSkip && skips === LISTED_SKIPS) {
      slot = nextDifferentSlot(proposal, conditions, slot)
      continue
    }
    listed.push(forecast)
    if (isSkip) skips++
    // One slot stands for the whole of a day off.
    slot = nextSlot(proposal, forecast.reason === 'excluded' ? endOfDay(slot, proposal.timezone) : slot)
  }
  return listed
}

function viewSlots(slots: Forecast[], { timezone }: Timing, now: Date, locale: Locale): SchedulePreview['next'] {
  const offsets = [now, ...slots.map(({ slot }) => slot)].map((instant) => offsetAt(instant.getTime(), timezone))
  return slots.map(({ slot, startAt, reason }, index) => ({
    slot: slot.toISOString(),
    at: startAt.toISOString(),
    reason,
    note: reason && labelHindrance(reason, locale),
    dayOff: reason === 'excluded',
    clockChange: offsets[index] !== offsets[index + 1],
  }))
}

function lostDaysWarning(proposal: Forecastable, daysOff: DaysOff, now: Date): Warning[] {
  if (daysOff.size === 0) return []
  const { timezone } = proposal
  const horizon = later(now, WARNED_SPAN)
  const lost: Date[] = []
  let slot = nextSlot(proposal, now)
  for (; slot && slot <= horizon; slot = nextSlot(proposal, endOfDay(slot, timezone))) {
    if (forecastSlot(proposal, { daysOff }, slot).reason === 'excluded') lost.push(slot)
  }
  if (!lost[0]) return []
  const values = { count: lost.length, date: Date.parse(localDay(lost[0], timezone)) }
  return [{ code: 'days_off', phrase: { key: 'editor.preview.lostDays', values } }]
}
