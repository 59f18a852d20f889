import { expect, test } from 'vitest'
import { HOUR } from '@/lib/base/time'
import { periodOf, viewPeriod } from '@/lib/workflows/reports/period'
import { SPAN_NAMES } from '@/lib/workflows/reports/timeline-spans'
import { columnsOf, instantAt, spanFitting, ticksOf } from './scale'

const timezone = 'Asia/Kathmandu'
const periodAt = (span, at) => viewPeriod(periodOf({ span, at, timezone }, at))
const now = new Date('2027-03-01T08:07:00Z')

test.each(SPAN_NAMES)('marks of the span %s have room between them on any screen', (span) => {
  for (const width of [240, 358, 700, 1500])
    expect(columnsOf(periodAt(span, now), width).widthPx).toBeGreaterThanOrEqual(8)
})

test.each(SPAN_NAMES)('the middle of a period of the span %s names it, and periods follow without a gap', (span) => {
  const period = periodAt(span, now)
  expect(periodAt(span, instantAt(period, 0.5))).toEqual(period)
  expect(periodAt(span, instantAt(period, 1.5)).from).toBe(period.to)
})

test('ticks are round on the reader’s clock, and a drag picks the zoom that holds it', () => {
  expect(ticksOf(periodAt('6h', now), '6h', timezone)[0]?.toISOString()).toBe('2027-03-01T05:15:00.000Z')
  expect([0.1, 1.1, 2, 9, 50].map((hours) => spanFitting(hours * HOUR))).toEqual(['hour', 'hour', '6h', 'day', 'week'])
})
