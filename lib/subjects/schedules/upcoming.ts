import { attempt } from 'es-toolkit'
import { type Conditions, type Forecast, type Forecastable, forecastSlot, nextDifferentSlot } from './forecast'
import { slotsFor } from './slots'

/** The slot that has come but whose run is still waiting out its spread, or else the next one. */
export function firstComingSlot(schedule: Forecastable, { runsAhead, daysOff }: Conditions, now: Date): Date | null {
  const waiting = runsAhead
    ?.get(schedule.id ?? '')
    ?.find(({ state, scheduledFor }) => state === 'planned' && scheduledFor <= now)
  return waiting?.scheduledFor ?? slotsFor(schedule, daysOff).next(now)
}

/** The first slot that will run. Null if none will until somebody acts, or if the timing cannot be read. */
export function nextRunOf(schedule: Forecastable, conditions: Conditions, now: Date): Forecast | null {
  return forecastsToNextRun(schedule, conditions, now).find(({ reason }) => !reason) ?? null
}

/**
 * The next slot, if it will not run. If no slot will ever run, the first one that is skipped for the lasting reason.
 */
export function nextSkipOf(schedule: Forecastable, conditions: Conditions, now: Date): Forecast | null {
  const forecasts = forecastsToNextRun(schedule, conditions, now)
  const lasting = forecasts.at(-1)?.reason
  return forecasts.find(({ reason }) => (lasting ? reason === lasting : reason)) ?? null
}

/** One for each stretch of slots that will not run, and then that of the next run if there is one. */
function forecastsToNextRun(schedule: Forecastable, conditions: Conditions, now: Date): Forecast[] {
  const [, found] = attempt(() => {
    const forecasts: Forecast[] = []
    let slot = firstComingSlot(schedule, conditions, now)
    while (slot) {
      const forecast = forecastSlot(schedule, conditions, slot)
      forecasts.push(forecast)
      slot = forecast.reason ? nextDifferentSlot(schedule, conditions, slot) : null
    }
    return forecasts
  })
  return found ?? []
}
