import { DAY } from '@/lib/base/time'
import { nextClockChange } from '@/lib/cron/clock-changes'
import { offsetAt } from '@/lib/cron/zone'

/** What the zone's clocks show at an instant, in milliseconds, read as if UTC. */
export function wallOf(instant: number, timezone: string): number {
  return instant + offsetAt(instant, timezone)
}

/** As for a fixed time in cron, a repeated wall time is its first occurrence, and a skipped one the end of the gap. */
export function instantAt(wall: number, timezone: string): number {
  const change = nextClockChange(wall - DAY, wall + DAY, timezone)
  if (!change) return wall - offsetAt(wall, timezone)
  return wall - change.from < change.at ? wall - change.from : Math.max(change.at, wall - change.to)
}

export function isNearClockChange(day: number, timezone: string): boolean {
  return nextClockChange(day - DAY, day + 2 * DAY, timezone) !== null
}

/** Gives the instants of one day the same time of day on another. */
export function shiftBetween(source: number, target: number, timezone: string): (instant: number) => number {
  if (source === target) return (instant) => instant
  const nearChange = [source, target].some((day) => isNearClockChange(day, timezone))
  if (nearChange) return (instant) => instantAt(wallOf(instant, timezone) + target - source, timezone)
  const shift = instantAt(target, timezone) - instantAt(source, timezone)
  return (instant) => instant + shift
}
