'use client'

import { deburr, range } from 'es-toolkit'
import { useFormatter, useTranslations } from 'next-intl'
import { type KeyboardEvent, type ReactNode, useRef } from 'react'
import { useDateSegment } from 'react-aria/useDateField'
import type { DateFieldState, DateSegment as Segment } from 'react-stately/useDateFieldState'
import { cn } from './cn'

type Part = 'year' | 'month' | 'day' | 'hour' | 'minute'

/** One part of a date. The month is shown by name, so that nobody takes 4 January for 1 April. */
export function DateSegment({ segment, state }: { segment: Segment; state: DateFieldState }): ReactNode {
  const t = useTranslations('ui.date.parts')
  const format = useFormatter()
  const element = useRef<HTMLSpanElement>(null)
  const letters = useRef('')
  const { segmentProps } = useDateSegment(segment, state, element)
  const part = segment.type as Part

  function monthName(number: number, month: 'short' | 'long'): string {
    return format.dateTime(Date.UTC(2000, number - 1), { month, timeZone: 'UTC' })
  }

  function typeMonth(event: KeyboardEvent): void {
    if (!/^\p{L}$/u.test(event.key) || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    const typed = letters.current + deburr(event.key).toLowerCase()
    const months = range(1, 13).filter((number) => deburr(monthName(number, 'long')).toLowerCase().startsWith(typed))
    letters.current = months.length > 1 ? typed : ''
    if (months[0]) state.setSegment('month', months[0])
    if (months.length === 1) (element.current?.nextElementSibling as HTMLElement | null)?.focus()
  }

  function text(): string {
    if (segment.value == null) return t(part)
    if (part === 'month' && segment.value > 0) return monthName(segment.value, 'short')
    return String(segment.value).padStart(part === 'year' ? 1 : 2, '0')
  }

  return (
    <>
      {part === 'minute' && <span aria-hidden>:</span>}
      <span
        {...segmentProps}
        ref={element}
        data-part={part}
        onKeyDownCapture={part === 'month' ? typeMonth : undefined}
        onBlurCapture={() => {
          letters.current = ''
        }}
        className={cn(
          'min-w-6 rounded-sm px-0.5 text-center tabular-nums leading-6 focus:bg-accent/15 focus:text-ink focus-visible:outline-offset-0',
          part === 'hour' && 'ml-2',
          segment.value == null && 'text-muted',
        )}
      >
        {text()}
      </span>
    </>
  )
}
