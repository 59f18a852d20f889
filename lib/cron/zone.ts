import { memoize } from 'es-toolkit'
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/base/time'

/** The instant at which a zone's offset from UTC moves, with the offsets on either side. All in milliseconds. */
export interface ClockChange {
  at: number
  from: number
  to: number
}

/** Maps the former zone names that Intl still returns to their current ones. */
const CURRENT_NAMES = new Map([
  ['Africa/Asmera', 'Africa/Asmara'],
  ['America/Buenos_Aires', 'America/Argentina/Buenos_Aires'],
  ['America/Catamarca', 'America/Argentina/Catamarca'],
  ['America/Coral_Harbour', 'America/Atikokan'],
  ['America/Cordoba', 'America/Argentina/Cordoba'],
  ['America/Godthab', 'America/Nuuk'],
  ['America/Indianapolis', 'America/Indiana/Indianapolis'],
  ['America/Jujuy', 'America/Argentina/Jujuy'],
  ['America/Louisville', 'America/Kentucky/Louisville'],
  ['America/Mendoza', 'America/Argentina/Mendoza'],
  ['Asia/Calcutta', 'Asia/Kolkata'],
  ['Asia/Katmandu', 'Asia/Kathmandu'],
  ['Asia/Rangoon', 'Asia/Yangon'],
  ['Asia/Saigon', 'Asia/Ho_Chi_Minh'],
  ['Atlantic/Faeroe', 'Atlantic/Faroe'],
  ['Europe/Kiev', 'Europe/Kyiv'],
  ['Pacific/Enderbury', 'Pacific/Kanton'],
  ['Pacific/Ponape', 'Pacific/Pohnpei'],
  ['Pacific/Truk', 'Pacific/Chuuk'],
])

/** Today's name for a zone that Intl named, such as the browser's own. */
export function currentZoneName(timezone: string): string {
  return CURRENT_NAMES.get(timezone) ?? timezone
}

/** The zones that a picker offers: UTC, then the others in alphabetical order. */
export function zoneNames(): string[] {
  return [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone').map(currentZoneName).sort()])]
}

/** The zone, or null if it is not one that a picker offers. A browser may be set to a bare offset, such as Etc/GMT-9. */
export function offeredZone(timezone: string): string | null {
  return zoneNames().includes(timezone) ? timezone : null
}

// Only names that `readZone` gave come here, so this holds a few hundred entries at most.
const offsetFormat = memoize(
  (timeZone: string) => new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset', year: 'numeric' }),
)

/** How far the zone's clocks are ahead of UTC, in milliseconds. */
export function offsetAt(instant: number, timezone: string): number {
  const [, sign, hours, minutes, seconds = 0] =
    /([+-])(\d\d):(\d\d)(?::(\d\d))?$/.exec(offsetFormat(timezone).format(instant)) ?? []
  if (!sign) return 0
  const size = Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND
  return sign === '-' ? -size : size
}

/** The clock change in (after, through], a stretch that must be too short to hold two. */
export function findClockChange(after: number, through: number, timezone: string): ClockChange | null {
  const from = offsetAt(after, timezone)
  const to = offsetAt(through, timezone)
  if (from === to) return null
  let [before, at] = [after, through]
  while (at - before > 1) {
    const middle = Math.floor((before + at) / 2)
    if (offsetAt(middle, timezone) === from) before = middle
    else at = middle
  }
  return { at, from, to }
}

/** What the zone's clocks show, as `YYYY-MM-DDTHH:mm`. */
export function localTime(instant: Date, timezone: string): string {
  return new Date(instant.getTime() + offsetAt(instant.getTime(), timezone)).toISOString().slice(0, 16)
}

/** The zone's date, as `YYYY-MM-DD`. */
export function localDay(instant: Date, timezone: string): string {
  return localTime(instant, timezone).slice(0, 10)
}

/**
 * When the zone's clocks show `YYYY-MM-DDTHH:mm`. As for a run, a repeated time is its first occurrence, and a
 * skipped one is the end of the gap. Text that is no time gives an invalid date.
 */
export function instantOf(wallTime: string, timezone: string): Date {
  const wall = Date.parse(`${wallTime}Z`)
  if (Number.isNaN(wall)) return new Date(Number.NaN)
  const change = findClockChange(wall - DAY, wall + DAY, timezone)
  if (!change) return new Date(wall - offsetAt(wall, timezone))
  return new Date(wall - change.from < change.at ? wall - change.from : Math.max(change.at, wall - change.to))
}
