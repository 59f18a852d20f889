import { range } from 'es-toolkit'
import { DAY, HOUR, later, MINUTE } from '@/lib/base/time'
import { instantOf, localDay, offsetAt } from '@/lib/cron/zone'
import type { Timeline } from '@/lib/workflows/reports/timeline-schemas'
import { SPAN_NAMES, SPANS, type Span } from '@/lib/workflows/reports/timeline-spans'

export type Period = Pick<Timeline, 'day' | 'from' | 'to' | 'cellMs'>

/** The least room that a mark needs to be told from the next. */
const MIN_COLUMN_PX = 8

/** Where an instant falls, from 0 to 1. */
export function shareOf({ from, to }: Period, instant: string | Date): number {
  return (Number(new Date(instant)) - Date.parse(from)) / (Date.parse(to) - Date.parse(from))
}

export function instantAt({ from, to }: Period, share: number): Date {
  return new Date(Date.parse(from) + share * (Date.parse(to) - Date.parse(from)))
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(3)}%`
}

/** The columns in which a period is drawn. `count` has a fraction where the last one is cut short. */
export interface Columns {
  cellsEach: number
  count: number
  widthPx: number
}

/** Joins cells until each column has room for a mark and a gap, so that marks never touch on any screen. */
export function columnsOf({ from, to, cellMs }: Period, widthPx: number): Columns {
  const cells = (Date.parse(to) - Date.parse(from)) / cellMs
  const cellsEach = [1, 2, 3, 4, 6].find((each) => (widthPx * each) / cells >= MIN_COLUMN_PX) ?? 12
  return { cellsEach, count: cells / cellsEach, widthPx: (widthPx * cellsEach) / cells }
}

/** The closest zoom at which a dragged stretch fits, give or take the aim of a hand. */
export function spanFitting(lengthMs: number): Span {
  return SPAN_NAMES.find((span) => lengthMs <= 1.25 * SPANS[span].lengthMs) ?? 'week'
}

export function shiftDay(day: string, days: number): string {
  return localDay(later(new Date(day), days * DAY), 'UTC')
}

/** The times that the axis names, by the zone's own clocks. */
export function ticksOf({ day, from, to }: Period, span: Span, zone: string): Date[] {
  if (span === 'week') return range(7).map((days) => instantOf(`${shiftDay(day, days)}T00:00`, zone))
  if (span === 'day')
    return range(0, 24, 3).map((hour) => instantOf(`${day}T${String(hour).padStart(2, '0')}:00`, zone))
  const everyMs = span === 'hour' ? 10 * MINUTE : HOUR
  const offset = offsetAt(Date.parse(from), zone)
  const first = Math.ceil((Date.parse(from) + offset) / everyMs) * everyMs - offset
  return range(first, Date.parse(to), everyMs).map((tick) => new Date(tick))
}
