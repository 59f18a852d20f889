import type { z } from 'zod'
import { findAgent } from '@/lib/agents/find'
import { type DaysOff, isDayOff } from '@/lib/calendars/days-off'
import type { Actor } from '@/lib/core/actor'
import type { Locale } from '@/lib/core/locale'
import { type Phrase, say } from '@/lib/core/phrase'
import type { Studio } from '@/lib/core/studio'
import { DAY, later, MINUTE, startOfUtcDay } from '@/lib/core/time'
import { describeTiming, runsPerDay, shortestGapSeconds } from '@/lib/cron/describe'
import { nextRuns } from '@/lib/cron/next'
import { readTiming, type Timing } from '@/lib/cron/read'
import { timingWarnings } from '@/lib/cron/warnings'
import { instantOf, localDay, offsetAt } from '@/lib/cron/zone'
import type { Agent } from '@/lib/db/client'
import { SIZED_DAYS, type Sizing, sizeSchedule } from '@/lib/limits/sizing'
import {
  type CronPreview,
  type cronPreviewQuerySchema,
  PREVIEWED_RUNS,
  type SchedulePreview,
  type schedulePreviewQuerySchema,
} from './preview-schemas'
import { nextSlot, type Rhythm, slotsOf } from './slots'

/** More would push the real runs out of sight, so a warning counts them instead. */
const LISTED_DAYS_OFF = 3
/** The search for the next runs gives up after this many days off. */
const PASSED_DAYS_OFF = 1000
const WARNED_SPAN = 366 * DAY

type Query = z.output<typeof schedulePreviewQuerySchema>
type Proposal = Rhythm & { calendarIds: string[] }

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
  const now = studio.clock.now()
  const timing = readTiming(query.cron, query.timezone, now)
  const proposal = { ...query, ...timing }
  const agent = query.agent ? await findAgent(studio.db, actor, query.agent) : null
  const calendars = await studio.db.calendar.findMany({
    where: { workspaceId: actor.workspaceId, id: { in: query.calendarIds } },
    select: { id: true, days: true },
  })
  const daysOff: DaysOff = new Map(calendars.map(({ id, days }) => [id, new Set(days)]))

  const next = comingSlots(proposal, daysOff, now)
  const firstRun = next.find(({ dayOff }) => !dayOff)
  const outlasts = (seconds: number): boolean => seconds >= shortestGapSeconds(timing, now)
  const unfollowed = agent?.kind === 'remote' && agent.syncAction === null ? agent : null
  const warnings = lostDaysWarning(proposal, daysOff, now)
  if (unfollowed && outlasts(query.timeoutSeconds ?? unfollowed.timeoutSeconds)) {
    warnings.push({ code: 'unfollowed', phrase: { key: 'editor.preview.unfollowed' } })
  }
  return {
    ...outline(timing, now, actor.locale, warnings),
    next,
    sizing: agent && firstRun ? await sizeFirstWeek(studio, agent, proposal, daysOff, new Date(firstRun.at)) : null,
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

/** The next runs, and among them the first slot of each day off. */
function comingSlots(proposal: Proposal, daysOff: DaysOff, now: Date): SchedulePreview['next'] {
  const slots: SchedulePreview['next'] = []
  let [runs, passed] = [0, 0]
  let offset = offsetAt(now.getTime(), proposal.timezone)
  let slot = nextSlot(proposal, now)
  while (slot && runs < PREVIEWED_RUNS && passed < PASSED_DAYS_OFF) {
    const dayOff = isDayOff(daysOff, proposal, slot)
    if (dayOff) passed++
    else runs++
    if (!dayOff || passed <= LISTED_DAYS_OFF) {
      const before = offset
      offset = offsetAt(slot.getTime(), proposal.timezone)
      slots.push({ at: slot.toISOString(), dayOff, clockChange: offset !== before })
    }
    slot = nextSlot(proposal, dayOff ? lastMomentOfDay(slot, proposal.timezone) : slot)
  }
  return slots
}

function lastMomentOfDay(instant: Date, timezone: string): Date {
  const tomorrow = later(new Date(localDay(instant, timezone)), DAY)
  const end = later(instantOf(`${localDay(tomorrow, 'UTC')}T00:00`, timezone), -1)
  // Where the clocks go back across midnight, a day ends twice.
  return end > instant ? end : instant
}

function lostDaysWarning(proposal: Proposal, daysOff: DaysOff, now: Date): Warning[] {
  if (daysOff.size === 0) return []
  const { timezone } = proposal
  const horizon = later(now, WARNED_SPAN)
  const lost: Date[] = []
  let slot = nextSlot(proposal, now)
  for (; slot && slot <= horizon; slot = nextSlot(proposal, lastMomentOfDay(slot, timezone))) {
    if (isDayOff(daysOff, proposal, slot)) lost.push(slot)
  }
  if (!lost[0]) return []
  const values = { count: lost.length, date: Date.parse(localDay(lost[0], timezone)) }
  return [{ code: 'days_off', phrase: { key: 'editor.preview.lostDays', values } }]
}

function sizeFirstWeek(
  studio: Studio,
  agent: Agent,
  proposal: Proposal & Query,
  daysOff: DaysOff,
  firstRun: Date,
): Promise<Sizing> {
  const from = startOfUtcDay(firstRun)
  const week = SIZED_DAYS * DAY
  const slots = slotsOf(proposal, later(from, -1), later(from, week - 1), week / MINUTE)
  return sizeSchedule(studio, agent, {
    id: proposal.scheduleId,
    estimatedTokens: proposal.estimatedTokens,
    from,
    slots: slots.filter((slot) => !isDayOff(daysOff, proposal, slot)),
  })
}
