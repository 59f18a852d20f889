import { findKey, pick } from 'es-toolkit'
import { instantOf, localDay } from '@/lib/cron/zone'
import type { InputOf } from '@/lib/server/runtime'
import { DEFAULT_POLICIES } from '@/lib/subjects/schedules/policies'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { type DeliverDraft, deliverDraftFrom, NO_RECIPIENTS } from './deliver-draft'

const POLICIES = [
  'overlap',
  'missed',
  'catchUpSeconds',
  'pauseAfterFailures',
  'timeoutSeconds',
  'spreadSeconds',
  'calendarIds',
  'estimatedTokens',
  'includePreviousResult',
] as const

/** A number that could not be read is NaN. The start and the end are days in the schedule's zone, or empty. */
export interface Draft extends Pick<ScheduleView, 'name' | (typeof POLICIES)[number]> {
  cron: string
  /** Null follows the reader's zone. */
  timezone: string | null
  startsAt: string
  endsAt: string
  deliver: DeliverDraft
}

export interface DraftProps {
  draft: Draft
  change(changes: Partial<Draft>): void
}

export const NEW_DRAFT: Draft = {
  name: '',
  cron: '0 9 * * *',
  timezone: null,
  ...DEFAULT_POLICIES,
  startsAt: '',
  endsAt: '',
  deliver: NO_RECIPIENTS,
}

export function draftFrom(schedule: ScheduleView): Draft {
  const dayOf = (instant: string | null): string => (instant ? localDay(new Date(instant), schedule.timezone) : '')
  return {
    ...pick(schedule, ['name', 'timezone', ...POLICIES]),
    cron: schedule.cron ?? NEW_DRAFT.cron,
    startsAt: dayOf(schedule.startsAt),
    endsAt: dayOf(schedule.endsAt),
    deliver: deliverDraftFrom(schedule.deliver),
  }
}

/** What an edit of this schedule is made from. */
export function baseOf(schedule: ScheduleView): InputOf<'updateSchedule'>['base'] {
  return pick(schedule, [
    'missionId',
    'name',
    'cron',
    'timezone',
    'input',
    'startsAt',
    'endsAt',
    'deliver',
    ...POLICIES,
  ])
}

/** Both days are included. A stored instant, which the API may have set to the minute, stays until its day changes. */
export function boundsOf(draft: Draft, zone: string, stored?: ScheduleView): Pick<ScheduleView, 'startsAt' | 'endsAt'> {
  function bound(key: 'startsAt' | 'endsAt', time: string): string | null {
    if (stored?.timezone === zone && draftFrom(stored)[key] === draft[key]) return stored[key]
    return draft[key] ? instantOf(`${draft[key]}T${time}`, zone).toJSON() : null
  }
  return { startsAt: bound('startsAt', '00:00'), endsAt: bound('endsAt', '23:59') }
}

/** The first field whose text cannot be sent, and what it should hold. */
export function findUnreadable(draft: Draft): { field: string; expected: 'number' | 'date' } | null {
  const date = (['startsAt', 'endsAt'] as const).find((key) => draft[key] && Number.isNaN(Date.parse(draft[key])))
  if (date) return { field: date, expected: 'date' }
  const number = findKey(draft, Number.isNaN)
  return number ? { field: number, expected: 'number' } : null
}

/** Empty text is no number. Spaces and commas may set thousands apart. */
export function readWholeNumber(text: string): number | null {
  const trimmed = text.trim()
  if (!trimmed) return null
  return /^(\d{1,15}|\d{1,3}([\s,]\d{3}){1,4})$/.test(trimmed) ? Number(trimmed.replace(/\D/g, '')) : Number.NaN
}
