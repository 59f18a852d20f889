import type { Tx } from '@/lib/db/client'
import { type Slots, slotsOf } from '@/lib/timing/slots'
import { dependsOnDaysOff, TIMING_FIELDS, type Timing } from '@/lib/timing/timing'
import { type DaysOff, holdsDay, loadDaysOff } from './days-off'
import { withPins } from './pinned-days'

/** All that decides when a schedule is due. */
export interface Rhythm extends Timing {
  calendarIds?: string[]
  pinnedDays?: string[]
}

export const RHYTHM_COLUMNS = [...TIMING_FIELDS, 'calendarIds', 'pinnedDays'] as const

export function slotsFor(rhythm: Rhythm, daysOff: DaysOff | undefined): Slots {
  const { calendarIds, pinnedDays } = rhythm
  const isDayOff = daysOff && calendarIds?.length ? (day: string) => holdsDay(daysOff, calendarIds, day) : undefined
  return slotsOf(rhythm, withPins(isDayOff, pinnedDays))
}

/** The days off that `slotsFor` needs. Most timings need none, and then nothing is read. */
export function loadDaysOffForSlots(tx: Tx, rhythms: Rhythm[]): Promise<DaysOff> {
  return loadDaysOff(tx, rhythms.filter(dependsOnDaysOff))
}
