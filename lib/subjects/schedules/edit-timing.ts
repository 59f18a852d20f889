import { isEqual, isNotNil, isUndefined, omitBy, pick } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { invalid } from '@/lib/base/errors'
import type { Tx } from '@/lib/db/client'
import { NO_KIND, readTiming, type TypedTiming } from '@/lib/timing/read'
import { TIMING_FIELDS, TIMING_KINDS, type Timing } from '@/lib/timing/timing'
import type { ScheduleRow } from './row'
import { loadDaysOffForSlots, type Rhythm, slotsFor } from './slots'
import { loadUpstreamNames, requireUpstream } from './upstream'

/** Refuses a timing that leaves the schedule nothing to run. */
export async function checkNewTiming(tx: Tx, rhythm: Rhythm, now: Date): Promise<void> {
  const { at, after, startsAt, endsAt } = rhythm
  if (startsAt && endsAt && endsAt < startsAt) throw invalid('endsAt', 'errors.endsBeforeStart')
  if (at && at <= now) throw invalid('at', 'timing.refusal.past')
  const slots = slotsFor(rhythm, await loadDaysOffForSlots(tx, [rhythm]))
  if (slots.only && slots.only <= now) throw invalid('at', 'timing.refusal.movedToPast')
  if (slots.only && !slots.next(now)) throw invalid('at', 'timing.refusal.outsideDates')
  if (endsAt && (after ? endsAt <= now : !slots.next(now))) throw invalid('endsAt', 'errors.endsTooSoon')
}

/** The timing that an edit gives a schedule, once checked, or null if it names none. The agent must be locked. */
export async function editTiming(
  tx: Tx,
  actor: Actor,
  schedule: ScheduleRow,
  edit: TypedTiming & Pick<Rhythm, 'calendarIds'>,
  now: Date,
): Promise<Required<Timing> | null> {
  const given = omitBy(pick(edit, TIMING_FIELDS), isUndefined)
  const replacesKind = TIMING_KINDS.some((kind) => isNotNil(given[kind]))
  const typed = { ...pick(schedule, TIMING_FIELDS), ...(replacesKind && NO_KIND), ...given }
  const timing = Object.keys(given).length > 0 ? readTiming(typed, now) : null

  const edited = { ...schedule, ...timing, calendarIds: edit.calendarIds ?? schedule.calendarIds }
  const changes = (field: keyof Rhythm): boolean => !isEqual(edited[field], schedule[field])
  const isOver = schedule.endsAt !== null && schedule.endsAt <= now
  const movesSlots = TIMING_FIELDS.some(changes) || (schedule.state !== 'ended' && edited.at && changes('calendarIds'))
  if (changes('startsAt') || changes('endsAt') || (movesSlots && !isOver)) await checkNewTiming(tx, edited, now)
  if (edited.after && changes('after')) await requireUpstream(tx, actor, edited.after, schedule.id)
  // Whoever saves a schedule becomes the owner by whose rights it reads the other.
  else if (edited.after && (await loadUpstreamNames(tx, actor, [edited])).size === 0) {
    throw invalid('after', 'timing.refusal.unknownUpstream')
  }
  return timing
}
