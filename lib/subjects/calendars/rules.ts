import { type Actor, whyNotWrite } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Refusal } from '@/lib/base/refusal'
import { DAY } from '@/lib/base/time'
import type { Calendar } from '@/lib/db/client'
import { toDay } from './written-date'

const WARNING_DAYS = 30

/** Other people's schedules may depend on a calendar, so only its creator or an admin may change it. */
export function whyNotEdit(actor: Actor, { createdById }: Calendar): Refusal {
  const mayEdit = actor.role === 'admin' || createdById === actor.userId
  return whyNotWrite(actor) ?? (mayEdit ? null : new StudioError('forbidden', 'errors.calendarOfOther'))
}

export function whyNotDelete(actor: Actor, calendar: Calendar, count: number): Refusal {
  const inUse = count > 0 ? new StudioError('conflict', 'errors.calendarInUse', { values: { count } }) : null
  return whyNotEdit(actor, calendar) ?? inUse
}

/** A calendar of listed days runs out if its last is this day or an earlier one. */
export function runOutLimit(now: Date): string {
  return toDay(now.getTime() + WARNING_DAYS * DAY)
}
