import { DAY } from '@/lib/base/time'

/** A question about a day, which is given as the wall time of its midnight. */
export type DayTest = (midnight: number) => boolean

/** No month has more days from Monday to Friday. */
export const MAX_WORKING_DAYS = 23

export function isWeekday(midnight: number): boolean {
  const weekday = new Date(midnight).getUTCDay()
  return weekday !== 0 && weekday !== 6
}

/** Whether a day is the one of its month that `L`, `LW`, `15W`, `LWD` or `3WD` names. */
export function isRelativeDay(item: string, midnight: number, isWorking: DayTest): boolean {
  const date = new Date(midnight)
  const first = midnight - (date.getUTCDate() - 1) * DAY
  const last = Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 0)
  if (item === 'L') return midnight === last
  if (item === 'LW') return midnight === nearestWeekday(last, first, last)
  const number = Number.parseInt(item, 10)
  if (item.endsWith('W')) return midnight === nearestWeekday(first + (number - 1) * DAY, first, last)
  if (!isWorking(midnight)) return false
  if (item === 'LWD') return hasWorkingDays(0, midnight + DAY, last, isWorking)
  return hasWorkingDays(number, first, midnight, isWorking)
}

/** Whether there are exactly this many from one day through another. */
function hasWorkingDays(count: number, first: number, last: number, isWorking: DayTest): boolean {
  let found = 0
  for (let day = first; day <= last && found <= count; day += DAY) if (isWorking(day)) found++
  return found === count
}

/** It never leaves the month, and there is none if the month lacks the day. */
function nearestWeekday(day: number, first: number, last: number): number | undefined {
  if (day > last) return undefined
  return [0, -1, 1, -2, 2]
    .map((days) => day + days * DAY)
    .find((near) => first <= near && near <= last && isWeekday(near))
}
