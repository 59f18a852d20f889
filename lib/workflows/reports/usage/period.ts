import { invalid } from '@/lib/base/errors'
import { DAY } from '@/lib/base/time'
import type { Span } from '@/lib/workflows/history/totals-sql'
import { stretchAt } from '@/lib/workflows/history/usage-pieces'
import type { Usage, UsageFilter } from './schemas'

const ALL_TIME: Span = { from: 0, to: Date.UTC(2201, 0) }
const MAX_DAILY_STEPS = 92

/** Part of a day is read from its runs. Once retention has begun to delete those, only the whole day can be told. */
export function spanOf({ from, to }: Pick<UsageFilter, 'from' | 'to'>, prunedThrough: Date | null): Span {
  if (from && to && to < from) throw invalid('to', 'usage.period.backwards')
  function reach(instant: Date): Span {
    const day = stretchAt('day', instant.getTime())
    return prunedThrough && day.from <= prunedThrough.getTime()
      ? day
      : { from: instant.getTime(), to: instant.getTime() + 1 }
  }
  return { from: from ? reach(from).from : ALL_TIME.from, to: to ? reach(to).to : ALL_TIME.to }
}

export interface UsageSteps {
  step: Usage['step']
  /** When each day or month begins. */
  starts: number[]
  /** The first and last reach to the ends of the span, so the extent shapes the chart but hides no run. */
  bounds: number[]
}

/** Days or months over the span. A long one is first cut to the extent in which there can be usage. */
export function stepsOf(span: Span, extent: Span): UsageSteps {
  const isShort = ({ from, to }: Span): boolean => to - from <= MAX_DAILY_STEPS * DAY
  const from = Math.min(Math.max(span.from, extent.from), span.to - 1)
  const drawn = isShort(span) ? span : { from, to: Math.max(from + 1, Math.min(span.to, extent.to)) }
  const step = isShort(drawn) ? 'day' : 'month'
  const starts: number[] = []
  for (let at = stretchAt(step, drawn.from).from; at < drawn.to; at = stretchAt(step, at).to) starts.push(at)
  return { step, starts, bounds: [span.from, ...starts.slice(1), span.to] }
}
