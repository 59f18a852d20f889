import { DAY } from '@/lib/base/time'
import type { NamedDay } from './schemas'

export interface DayRange {
  first: string
  last: string
  name: string
}

export function namedDays({ days, dayNames }: { days: string[]; dayNames: Record<string, string> }): NamedDay[] {
  return days.map((date) => ({ date, name: dayNames[date] ?? '' }))
}

/** Sorted days, with consecutive ones of one name as a range. */
export function toRanges(days: NamedDay[]): DayRange[] {
  const ranges: DayRange[] = []
  for (const { date, name } of days) {
    const open = ranges.at(-1)
    if (open?.name === name && Date.parse(date) - Date.parse(open.last) === DAY) open.last = date
    else ranges.push({ first: date, last: date, name })
  }
  return ranges
}

/** Sorted days as they would be typed, in lines that read back as the same days and names. */
export function daysToLines(days: NamedDay[]): string[] {
  return toRanges(days).map(({ first, last, name }) => {
    const dates = first === last ? first : `${first}..${last}`
    return name ? `${dates} # ${name}` : dates
  })
}
