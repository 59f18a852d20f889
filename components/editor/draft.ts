import { findKey, pick } from 'es-toolkit'
import type { InputOf } from '@/lib/server/runtime'
import { DEFAULT_POLICIES, policiesExcept } from '@/lib/subjects/schedules/policies'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { type DeliverDraft, deliverDraftFrom, NO_RECIPIENTS } from './deliver-draft'
import { findUnreadableTiming, NEW_TIMING, type TimingDraft, termsFrom, timingDraftFrom } from './timing-draft'

/** The policies that a draft holds as the API takes them. The others belong to its timing or its recipients. */
const POLICIES = policiesExcept('deliver', 'startsAt', 'endsAt', 'onDayOff')

/** A number that could not be read is NaN. */
export interface Draft extends TimingDraft, Pick<ScheduleView, 'name' | (typeof POLICIES)[number]> {
  /** Null follows the reader's zone. */
  timezone: string | null
  deliver: DeliverDraft
}

export interface DraftProps {
  draft: Draft
  change(changes: Partial<Draft>): void
}

export const NEW_DRAFT: Draft = {
  name: '',
  timezone: null,
  ...DEFAULT_POLICIES,
  ...NEW_TIMING,
  deliver: NO_RECIPIENTS,
}

export function draftFrom(schedule: ScheduleView): Draft {
  return {
    ...pick(schedule, ['name', 'timezone', ...POLICIES]),
    ...timingDraftFrom(schedule),
    deliver: deliverDraftFrom(schedule.deliver),
  }
}

/** What an edit of this schedule is made from. */
export function baseOf(schedule: ScheduleView): InputOf<'updateSchedule'>['base'] {
  return { ...pick(schedule, ['missionId', 'name', 'input', 'deliver', ...POLICIES]), ...termsFrom(schedule) }
}

/** What is sent of a draft as it stands. */
export function plainTermsOf(draft: Draft): Pick<Draft, 'name' | 'deliver' | (typeof POLICIES)[number]> {
  return pick(draft, ['name', 'deliver', ...POLICIES])
}

/** The first field whose text cannot be sent, and what it should hold. */
export function findUnreadable(
  draft: Draft,
): { field: string; expected: 'number' | 'date' | 'time' | 'schedule' } | null {
  const timing = findUnreadableTiming(draft)
  if (timing) return timing
  const ofRetry = draft.retry && findKey(draft.retry, Number.isNaN)
  const number = ofRetry ? `retry.${ofRetry}` : findKey(draft, Number.isNaN)
  return number ? { field: number, expected: 'number' } : null
}

/** Empty text is no number. Spaces and commas may set thousands apart. */
export function readWholeNumber(text: string): number | null {
  const trimmed = text.trim()
  if (!trimmed) return null
  return /^(\d{1,15}|\d{1,3}([\s,]\d{3}){1,4})$/.test(trimmed) ? Number(trimmed.replace(/\D/g, '')) : Number.NaN
}
