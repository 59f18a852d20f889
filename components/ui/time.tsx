'use client'

import { type DateTimeFormatOptions, useFormatter, useTimeZone } from 'next-intl'
import { createContext, type ReactNode, use } from 'react'
import { currentZoneName } from '@/lib/cron/zone'
import { cn } from './cn'
import { useNow } from './now'

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const
const DAY = { month: 'short', day: 'numeric' } as const

const FORMATS = {
  dateTime: { ...DAY, ...CLOCK },
  weekday: { weekday: 'short', ...DAY, ...CLOCK },
  full: { weekday: 'short', year: 'numeric', ...DAY, ...CLOCK, second: '2-digit' },
  time: CLOCK,
  date: DAY,
} satisfies Record<string, DateTimeFormatOptions>

interface TimeProps {
  value: string | Date
  /** The reader's own when left out. */
  zone?: string | null
  format?: keyof typeof FORMATS | 'relative'
  seconds?: boolean
  className?: string
}

/** The zone that the page, or a part of it, has stated. Only a time in another zone names its own. */
export const StatedZone = createContext('')

export function useReaderZone(): string {
  return useTimeZone() ?? 'UTC'
}

export function zoneLabel(zone: string): string {
  return currentZoneName(zone).replaceAll('_', ' ')
}

/** Names a zone, unless it is the stated one. */
export function useOtherZone(): (zone: string) => string | null {
  const stated = currentZoneName(use(StatedZone))
  return (zone) => (currentZoneName(zone) === stated ? null : zoneLabel(zone))
}

export function Time({ value, zone, format = 'dateTime', seconds, className }: TimeProps): ReactNode {
  const formatter = useFormatter()
  const readerZone = useReaderZone()
  const now = useNow()
  const instant = new Date(value)
  const timeZone = zone ?? readerZone
  const isStated = !useOtherZone()(timeZone)
  const otherYear = format !== 'time' && instant.getUTCFullYear() !== now.getUTCFullYear()
  const text =
    format === 'relative'
      ? formatter.relativeTime(instant, now)
      : formatter.dateTime(instant, {
          ...FORMATS[format],
          ...(otherYear && { year: 'numeric' }),
          ...(!isStated && format !== 'date' && { timeZoneName: 'short' }),
          ...(seconds && { second: '2-digit' }),
          timeZone,
        })
  return (
    // Node and the browser may ship different editions of the locale data.
    <time
      suppressHydrationWarning
      dateTime={instant.toISOString()}
      title={`${formatter.dateTime(instant, { ...FORMATS.full, timeZone })} (${timeZone})`}
      className={cn('whitespace-nowrap tabular-nums', className)}
    >
      {text}
    </time>
  )
}
