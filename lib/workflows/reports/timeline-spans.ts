import { DAY, HOUR, MINUTE } from '@/lib/base/time'

/** The zoom levels of the timeline, closest first. */
export const SPAN_NAMES = ['hour', '6h', 'day', 'week'] as const

export type Span = (typeof SPAN_NAMES)[number]

/** A period begins at a multiple of `stepMs` on the reader's clock. A change of the clocks alters a day's length. */
export const SPANS: Record<Span, { lengthMs: number; cellMs: number; stepMs: number }> = {
  hour: { lengthMs: HOUR, cellMs: MINUTE, stepMs: 5 * MINUTE },
  '6h': { lengthMs: 6 * HOUR, cellMs: 5 * MINUTE, stepMs: 30 * MINUTE },
  day: { lengthMs: DAY, cellMs: 15 * MINUTE, stepMs: DAY },
  week: { lengthMs: 7 * DAY, cellMs: HOUR, stepMs: DAY },
}
