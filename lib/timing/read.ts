import { isNotNil } from 'es-toolkit'
import { invalid } from '@/lib/base/errors'
import { MINUTE } from '@/lib/base/time'
import { readCron, readZone } from '@/lib/cron/read'
import { readInterval } from './interval'
import { isMoved, TIMING_KINDS, type Timing } from './timing'

export type TypedTiming = Omit<Timing, 'timezone'> & { timezone?: string | null }

export const NO_KIND = { cron: null, every: null, at: null, after: null }

/**
 * Reads a timing as people type it, or refuses it with the cause. An interval with no start is counted from the next
 * whole minute. `at` and `after` need a zone only for their dates, so for them it defaults to UTC.
 */
export function readTiming(typed: TypedTiming, now: Date): Required<Timing> {
  const { cron, every, at = null, after = null, startsAt = null, endsAt = null, onDayOff = 'skip' } = typed
  const [one, other] = TIMING_KINDS.filter((kind) => isNotNil(typed[kind]))
  if (!one) throw invalid('cron', 'timing.refusal.none')
  if (other) throw invalid(other, 'timing.refusal.several', { one, other })
  if (after && isMoved(typed)) throw invalid('onDayOff', 'timing.refusal.afterMoves')

  const common = { ...NO_KIND, startsAt, endsAt, onDayOff }
  if (isNotNil(cron)) return { ...common, ...readCron(cron, typed.timezone, now) }
  if (!isNotNil(every)) return { ...common, at, after, timezone: readZone(typed.timezone ?? 'UTC') }
  const nextMinute = new Date((Math.floor(now.getTime() / MINUTE) + 1) * MINUTE)
  return { ...common, every: readInterval(every), timezone: readZone(typed.timezone), startsAt: startsAt ?? nextMinute }
}
