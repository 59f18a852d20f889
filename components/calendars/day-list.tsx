'use client'

import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { toRanges } from '@/lib/subjects/calendars/days-text'
import type { NamedDay } from '@/lib/subjects/calendars/schemas'

/** Says a day, or the days from one to another, in the reader's language. */
export function useDayFormat(): (first: string, last?: string) => string {
  const format = useFormatter()
  const style = { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric', timeZone: 'UTC' } as const
  return (first, last = first) =>
    [...new Set([first, last])].map((day) => format.dateTime(new Date(day), style)).join(' – ')
}

export function DayList({ days }: { days: NamedDay[] }): ReactNode {
  const sayDays = useDayFormat()
  return (
    <ul className="flex flex-col gap-1 text-sm">
      {toRanges(days).map(({ first, last, name }) => (
        <li key={first} className="flex gap-3">
          <span className="w-36 shrink-0 text-muted tabular-nums">{sayDays(first, last)}</span>
          <span className="wrap-anywhere min-w-0">{name}</span>
        </li>
      ))}
    </ul>
  )
}

function linkTo(href: string): (text: ReactNode) => ReactNode {
  return (text) => (
    <a href={href} target="_blank" rel="noreferrer" className="underline underline-offset-2">
      {text}
    </a>
  )
}

/** The licence of the holiday data asks for this wherever the data is shown. */
export function HolidayCredit(): ReactNode {
  const t = useTranslations('calendars.holidays')
  return (
    <p className="text-muted text-xs">
      {t.rich('creditLinks', {
        source: linkTo('https://github.com/commenthol/date-holidays'),
        licence: linkTo('https://creativecommons.org/licenses/by-sa/4.0/'),
      })}
    </p>
  )
}
