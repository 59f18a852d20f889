import { abbreviateTiming } from '@/lib/timing/abbreviate'
import type { DueTimes } from '@/lib/workflows/config/next-runs'
import { wallTime } from './text'

const rates = new Intl.NumberFormat('en', {
  maximumSignificantDigits: 2,
  maximumFractionDigits: 0,
  roundingPriority: 'morePrecision',
})

export function nextRunLines(due: DueTimes): string[] {
  const { at, after, timezone, description, runsPerDay, next, warnings } = due
  const rate = rates.format(runsPerDay)
  return [
    `${description} (${abbreviateTiming(due)}, ${timezone})`,
    ...(at || after
      ? []
      : [`${rate} ${rate === '1' ? 'run' : 'runs'} a day${Number.isInteger(runsPerDay) ? '' : ' on average'}`]),
    ...next.map((run) => `  ${wallTime(run, timezone)}  ${run}`),
    ...(next.length === 0 && !after ? ['  No run is left before its end.'] : []),
    ...warnings.map((warning) => `Note: ${warning}`),
  ]
}
