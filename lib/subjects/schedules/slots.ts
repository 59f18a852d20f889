import type { Tx } from '@/lib/db/client'
import { type Slots, slotsOf } from '@/lib/timing/slots'
import { dependsOnDaysOff, type PinnedTiming, TIMING_FIELDS } from '@/lib/timing/timing'
import type { IsDayOff } from '@/lib/timing/working-days'
import { type DaysOff, holdsDay, loadDaysOff } from './days-off'
import { withPins } from './pinned-days'

/** All that decides when a schedule is due. */
export interface Rhythm extends PinnedTiming {
  calendarIds?: string[]
}

export const RHYTHM_COLUMNS = [...TIMING_FIELDS, 'calendarIds', 'pinnedDays'] as const

export function slotsFor(rhythm: Rhythm, daysOff: DaysOff | undefined): Slots {
  return slotsOf(rhythm, daysOffOf(rhythm, daysOff))
}

/** The days off by which a rhythm places its slots. */
export function daysOffOf({ calendarIds, pinnedDays }: Rhythm, daysOff: DaysOff | undefined): IsDayOff | undefined {
  const isDayOff = daysOff && calendarIds?.length ? (day: string) => holdsDay(daysOff, calendarIds, day) : undefined
  return withPins(isDayOff, pinnedDays)
}

/** The days off that `slotsFor` needs. Most timings need none, and then nothing is read. */
export function loadDaysOffForSlots(tx: Tx, rhythms: Rhythm[]): Promise<DaysOff> {
  return loadDaysOff(tx, rhythms.filter(dependsOnDaysOff))
}
