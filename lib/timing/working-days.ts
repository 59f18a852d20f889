import { memoize } from 'es-toolkit'
import { DAY } from '@/lib/base/time'
import { type DayTest, isWeekday } from '@/lib/cron/month-days'
import type { OnDayOff } from './timing'

/** All that a timing asks of calendars. The day is given as YYYY-MM-DD. */
export type IsDayOff = (day: string) => boolean

/** Which days are worked, and what becomes of the slots of the others. Days are the wall times of their midnights. */
export interface WorkingDays {
  isWorking: DayTest
  /** The day on which this one's slots are due. */
  targetOf(day: number): number
  /** The days whose slots are due on this one. None if its own are moved away. */
  sourcesOf(day: number): number[]
}

/** A working day is a Monday to Friday that is not a day off. */
export function workingDays(onDayOff: OnDayOff = 'skip', isDayOff?: IsDayOff): WorkingDays {
  const isWorking = isDayOff
    ? memoize((day: number) => isWeekday(day) && !isDayOff(new Date(day).toISOString().slice(0, 10)))
    : isWeekday
  if (onDayOff === 'skip') return { isWorking, targetOf: (day) => day, sourcesOf: (day) => [day] }

  const step = onDayOff === 'before' ? -DAY : DAY
  return {
    isWorking,
    targetOf(day) {
      let target = day
      while (!isWorking(target)) target += step
      return target
    },
    sourcesOf(day) {
      if (!isWorking(day)) return []
      const sources = [day]
      for (let source = day - step; !isWorking(source); source -= step) sources.push(source)
      return sources
    },
  }
}
