import type { Outlook } from '@/lib/config/outlook'
import { wallTime } from './text'

const rates = new Intl.NumberFormat('en', {
  maximumSignificantDigits: 2,
  maximumFractionDigits: 0,
  roundingPriority: 'morePrecision',
})

export function outlookLines({ cron, timezone, description, runsPerDay, next, warnings }: Outlook): string[] {
  const rate = rates.format(runsPerDay)
  return [
    `${description} (${cron}, ${timezone})`,
    `${rate} ${rate === '1' ? 'run' : 'runs'} a day${Number.isInteger(runsPerDay) ? '' : ' on average'}`,
    ...next.map((run) => `  ${wallTime(run, timezone)}  ${run}`),
    ...(next.length === 0 ? ['  No run is left before its end.'] : []),
    ...warnings.map((warning) => `Note: ${warning}`),
  ]
}
