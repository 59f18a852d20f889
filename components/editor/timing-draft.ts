import { pick } from 'es-toolkit'
import { DAY, HOUR, later } from '@/lib/base/time'
import { fromCron } from '@/lib/cron/presets'
import type { Suggestion } from '@/lib/cron/suggest'
import { instantOf, localDay, localTime } from '@/lib/cron/zone'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { TIMING_FIELDS, TIMING_KINDS, type TimingKind } from '@/lib/timing/timing'

/** It keeps what was typed for each kind, so that trying another loses nothing. Only `kind`'s values are sent. */
export interface TimingDraft extends Pick<ScheduleView, 'after' | 'afterName' | 'onDayOff'> {
  kind: TimingKind
  cron: string
  every: string
  /** The single time, or an interval's first run, as YYYY-MM-DDTHH:mm in the schedule's zone. */
  time: string
  /** Days in the schedule's zone, or empty. */
  startsAt: string
  endsAt: string
}

export type TimingTerms = Pick<ScheduleView, (typeof TIMING_FIELDS)[number]>

export const NEW_TIMING: TimingDraft = {
  kind: 'cron',
  cron: '0 9 * * *',
  every: '2 weeks',
  time: '',
  after: null,
  afterName: null,
  onDayOff: 'skip',
  startsAt: '',
  endsAt: '',
}

export function termsFrom(schedule: ScheduleView): TimingTerms {
  return pick(schedule, TIMING_FIELDS)
}

export function timingDraftFrom(schedule: ScheduleView): TimingDraft {
  const { cron, every, at, startsAt, endsAt, timezone } = schedule
  const dayOf = (instant: string | null): string => (instant ? localDay(new Date(instant), timezone) : '')
  const time = every ? startsAt : at
  return {
    ...pick(schedule, ['after', 'afterName', 'onDayOff']),
    kind: TIMING_KINDS.find((kind) => schedule[kind]) ?? 'cron',
    cron: cron ?? NEW_TIMING.cron,
    every: every ?? NEW_TIMING.every,
    time: time ? localTime(new Date(time), timezone) : '',
    startsAt: every ? '' : dayOf(startsAt),
    endsAt: dayOf(endsAt),
  }
}

/** Both days are included. A stored instant, which the API may have set more exactly, stays until it is changed. */
export function termsOf(draft: TimingDraft, timezone: string, stored?: ScheduleView): TimingTerms {
  const { kind } = draft
  const before = stored?.timezone === timezone ? timingDraftFrom(stored) : null
  function instant(field: 'at' | 'startsAt' | 'endsAt', key: 'time' | 'startsAt' | 'endsAt', time = ''): string | null {
    if (stored && before?.kind === kind && before[key] === draft[key]) return stored[field]
    return draft[key] ? instantOf(draft[key] + time, timezone).toJSON() : null
  }
  const start = kind === 'every' ? instant('startsAt', 'time') : instant('startsAt', 'startsAt', 'T00:00')
  return {
    cron: kind === 'cron' ? draft.cron : null,
    every: kind === 'every' ? draft.every : null,
    at: kind === 'at' ? instant('at', 'time') : null,
    after: kind === 'after' ? draft.after : null,
    timezone,
    startsAt: kind === 'at' ? null : start,
    endsAt: kind === 'at' ? null : instant('endsAt', 'endsAt', 'T23:59'),
    onDayOff: kind === 'after' ? 'skip' : draft.onDayOff,
  }
}

/** The first field of the timing that cannot be sent, and what it should hold. */
export function findUnreadableTiming(
  draft: TimingDraft,
): { field: string; expected: 'date' | 'time' | 'schedule' } | null {
  const { kind, time, after } = draft
  if (kind === 'after' && !after) return { field: 'after', expected: 'schedule' }
  if ((kind === 'at' || kind === 'every') && Number.isNaN(Date.parse(time))) {
    return { field: kind === 'at' ? 'at' : 'startsAt', expected: 'time' }
  }
  const field = boundsOfKind(kind).find((key) => draft[key] && Number.isNaN(Date.parse(draft[key])))
  return field ? { field, expected: 'date' } : null
}

/** An interval starts with its first run, and a single time needs no dates. */
export function boundsOfKind(kind: TimingKind): ('startsAt' | 'endsAt')[] {
  if (kind === 'at') return []
  return kind === 'every' ? ['endsAt'] : ['startsAt', 'endsAt']
}

/** The changes that choose a kind. A time that is needed and missing becomes the next at the expression's time of day. */
export function chooseKind(
  { cron, time }: TimingDraft,
  kind: TimingKind,
  zone: string,
  now: Date,
): Partial<TimingDraft> {
  if (time || kind === 'cron' || kind === 'after') return { kind }
  const { hour, minute } = { hour: 9, minute: 0, ...fromCron(cron) }
  const timeOfDay = [hour, minute].map((part) => String(part).padStart(2, '0')).join(':')
  const today = `${localDay(now, zone)}T${timeOfDay}`
  return { kind, time: today > localTime(now, zone) ? today : `${localDay(later(now, DAY), zone)}T${timeOfDay}` }
}

/** The changes that take a suggestion. An interval in place of a step begins at the next whole hour. */
export function takeSuggestion(
  draft: TimingDraft,
  suggestion: Suggestion,
  zone: string,
  now: Date,
): Partial<TimingDraft> {
  if ('cron' in suggestion) return suggestion
  const [minute = '', hour = ''] = draft.cron.trim().split(/\s+/)
  const cron = `${minute} ${hour} * * *`
  if (suggestion.every.endsWith('d'))
    return { ...suggestion, ...chooseKind({ ...draft, cron, time: '' }, 'every', zone, now) }
  return { ...suggestion, kind: 'every', time: `${localTime(later(now, HOUR), zone).slice(0, -2)}00` }
}
