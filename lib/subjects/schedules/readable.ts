import { attempt } from 'es-toolkit'
import { StudioError } from '@/lib/base/errors'
import { readTiming } from '@/lib/timing/read'
import type { Timing } from '@/lib/timing/timing'

type Stored = Timing & { calendarIds: string[] }

/** Whether the stored timing would fail validation. If not, a failure with this schedule is a bug in Studio. */
export function isUnreadable(schedule: Stored, now: Date): boolean {
  const [refusal] = attempt(() => readTiming(schedule, now))
  return refusal instanceof StudioError || !Array.isArray(schedule.calendarIds)
}

/** What `work` returns, or `fallback` if it fails because the schedule is unreadable. */
export function unlessUnreadable<Result>(schedule: Stored, now: Date, work: () => Result, fallback: Result): Result {
  try {
    return work()
  } catch (error) {
    if (isUnreadable(schedule, now)) return fallback
    throw error
  }
}
