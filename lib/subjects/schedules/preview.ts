import { sumBy } from 'es-toolkit'
import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import type { Locale } from '@/lib/base/locale'
import { DAY, later, SECOND, startOfUtcDay } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { localDay, offsetAt } from '@/lib/cron/zone'
import { findAgent } from '@/lib/subjects/agents/find'
import { isFollowable } from '@/lib/subjects/agents/rules'
import { describeTiming } from '@/lib/timing/describe'
import { readTiming } from '@/lib/timing/read'
import type { Pace } from '@/lib/timing/series'
import { slotsOf } from '@/lib/timing/slots'
import { isMoved, type Timing } from '@/lib/timing/timing'
import { sayWarning, timingWarnings, type Warning } from '@/lib/timing/warnings'
import { loadConditions } from './conditions'
import { type DaysOff, endOfDay } from './days-off'
import { visibleTo } from './find'
import {
  type Conditions,
  type Forecast,
  type Forecastable,
  forecastSlot,
  nextDifferentSlot,
  stretchesOf,
} from './forecast'
import { labelHindrance } from './hindrance'
import { pinsAfterEdits } from './pinner'
import {
  type CronPreview,
  type cronPreviewQuerySchema,
  PREVIEWED_RUNS,
  type SchedulePreview,
  type schedulePreviewQuerySchema,
} from './preview-schemas'
import { sizeSchedule } from './sizing'
import { slotsFor } from './slots'
import { firstComingSlot, nextRunOf } from './upcoming'
import { loadUpstreamNames } from './upstream'
import { loadChainHeads } from './upstream-sql'

/** The most skipped slots that a preview lists, since more would push the real runs out of sight. */
const LISTED_SKIPS = 3
const ESTIMATED_SPAN = 30 * DAY
const WARNED_SPAN = 366 * DAY

type Query = z.output<typeof schedulePreviewQuerySchema>

export async function previewCron(
  { clock }: Studio,
  { locale }: Actor,
  { after = clock.now(), count, ...typed }: z.output<typeof cronPreviewQuerySchema>,
): Promise<CronPreview> {
  const timing = readTiming(typed, after)
  const slots = slotsOf(timing)
  return {
    ...outline(timing, slots.pace(after), after, locale),
    next: slots.following(after, count).map((run) => run.toISOString()),
  }
}

/** What a schedule would do and cost if it were saved as it stands. */
export async function previewSchedule(studio: Studio, actor: Actor, query: Query): Promise<SchedulePreview> {
  const { db, clock } = studio
  const { workspaceId, locale } = actor
  const { scheduleId } = query
  const now = clock.now()
  const timing = readTiming(query, now)
  const agent = query.agent ? await findAgent(db, actor, query.agent) : null
  const stored = scheduleId ? await db.schedule.findFirst({ where: { ...visibleTo(actor), id: scheduleId } }) : null
  const calendars = await db.calendar.findMany({
    where: { workspaceId, id: { in: query.calendarIds } },
    select: { id: true },
  })
  const edit = { ...timing, calendarIds: calendars.map(({ id }) => id) }
  const pins = stored && (await pinsAfterEdits(db, [{ schedule: stored, terms: edit }], now)).get(stored.id)
  const terms = { ...edit, pinnedDays: pins ?? stored?.pinnedDays }
  const proposal: Forecastable = {
    ...stored,
    ...terms,
    workspaceId,
    agentId: stored?.agentId ?? agent?.id,
    missionId: query.missionId ?? stored?.missionId,
    spreadSeconds: query.spreadSeconds ?? stored?.spreadSeconds,
    // A later end brings an ended schedule back, paused.
    state: stored?.state === 'ended' ? 'paused' : stored?.state,
  }
  const upstreamName = (await loadUpstreamNames(db, actor, [timing])).get(timing.after ?? '')
  // A schedule that follows another runs about when the first of its chain does.
  const [sized = terms] = upstreamName ? (await loadChainHeads(db, [timing])).values() : []
  const conditions = await loadConditions(studio, db, [proposal, sized], now)
  const { daysOff } = conditions

  // Sizing is for the long run, so a pause, a freeze or a spent budget does not put it off.
  const firstRun = nextRunOf(sized, { daysOff }, now)
  const pace = slotsFor(terms, daysOff).pace(now)
  const outlasts = (seconds: number): boolean => seconds * SECOND >= pace.shortestGapMs
  const unfollowed = agent && !isFollowable(agent) ? agent : null
  const warnings = lostDaysWarning(terms, daysOff, now)
  if (unfollowed && outlasts(query.timeoutSeconds ?? unfollowed.timeoutSeconds)) {
    warnings.push({ code: 'unfollowed', phrase: { key: 'editor.preview.unfollowed' } })
  }
  const candidate = { id: scheduleId, estimatedTokens: query.estimatedTokens, terms: sized, daysOff }
  return {
    ...outline(timing, pace, now, locale, warnings, upstreamName),
    next: viewSlots(comingSlots(proposal, conditions, now), timing, now, locale),
    runsInMonth: firstRun && countRunsInMonth(sized, daysOff, firstRun.slot),
    sizing:
      agent && firstRun
        ? await sizeSchedule(studio, agent, { ...candidate, from: startOfUtcDay(firstRun.slot) })
        : null,
    asksDuration: unfollowed !== null && outlasts(unfollowed.timeoutSeconds),
  }
}

function outline(
  timing: Required<Timing>,
  { average, most }: Pace,
  now: Date,
  locale: Locale,
  more: Warning[] = [],
  upstreamName?: string,
): Omit<CronPreview, 'next'> {
  return {
    cron: timing.cron,
    every: timing.every ?? undefined,
    timezone: timing.timezone,
    description: describeTiming(timing, locale, upstreamName),
    runsPerDay: { average, most },
    warnings: [...timingWarnings(timing, now), ...more].map((warning) => ({
      code: warning.code,
      message: sayWarning(warning, locale),
      suggestion: warning.suggestion,
    })),
  }
}

function countRunsInMonth(terms: Forecastable, daysOff: DaysOff, firstSlot: Date): number {
  const slots = slotsFor(terms, daysOff)
  const stretches = stretchesOf(terms, { daysOff }, firstSlot, later(firstSlot, ESTIMATED_SPAN - 1))
  return sumBy(stretches, ({ reason, first, through }) => (reason ? 0 : slots.count(later(first, -1), through)))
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
    slot = slotsFor(proposal, conditions.daysOff).next(
      forecast.reason === 'excluded' ? endOfDay(slot, proposal.timezone) : slot,
    )
  }
  return listed
}

function viewSlots(slots: Forecast[], { timezone }: Timing, now: Date, locale: Locale): SchedulePreview['next'] {
  const offsets = [now, ...slots.map(({ slot }) => slot)].map((instant) => offsetAt(instant.getTime(), timezone))
  return slots.map(({ slot, startAt, reason, dayName }, index) => ({
    slot: slot.toISOString(),
    at: startAt.toISOString(),
    reason,
    note: reason && labelHindrance(reason, locale, dayName),
    dayOff: reason === 'excluded',
    clockChange: offsets[index] !== offsets[index + 1],
  }))
}

function lostDaysWarning(proposal: Forecastable, daysOff: DaysOff, now: Date): Warning[] {
  if (daysOff.size === 0 || isMoved(proposal)) return []
  const { timezone } = proposal
  const horizon = later(now, WARNED_SPAN)
  const lost: Date[] = []
  const slots = slotsFor(proposal, daysOff)
  let slot = slots.next(now)
  for (; slot && slot <= horizon; slot = slots.next(endOfDay(slot, timezone))) {
    if (forecastSlot(proposal, { daysOff }, slot).reason === 'excluded') lost.push(slot)
  }
  if (!lost[0]) return []
  const values = { count: lost.length, date: Date.parse(localDay(lost[0], timezone)) }
  return [{ code: 'days_off', phrase: { key: 'editor.preview.lostDays', values } }]
}
