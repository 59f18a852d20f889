'use client'

import {
  type CalendarDate,
  type DateValue,
  GregorianCalendar,
  parseDate,
  toCalendarDate,
} from '@internationalized/date'
import { range } from 'es-toolkit'
import { ChevronLeft, ChevronRight } from 'lucide-react'
import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useRef } from 'react'
import { useCalendar, useCalendarCell, useCalendarGrid } from 'react-aria/useCalendar'
import { type CalendarState, useCalendarState } from 'react-stately/useCalendarState'
import { localDay } from '@/lib/cron/zone'
import { Button } from './button'
import { cn } from './cn'
import { useNow } from './now'
import { useReaderZone } from './time'

const createCalendar = (): GregorianCalendar => new GregorianCalendar()

interface DateCalendarProps {
  value: DateValue | null
  onPick(day: DateValue | null): void
}

export function DateCalendar({ value, onPick }: DateCalendarProps): ReactNode {
  const t = useTranslations('ui.date')
  const today = parseDate(localDay(useNow(), useReaderZone()))
  const state = useCalendarState({
    locale: useLocale(),
    createCalendar,
    // A new object, so that picking the chosen day again also counts as a change and closes the calendar.
    value: value && toCalendarDate(value).copy(),
    defaultFocusedValue: value ?? today,
    onChange: onPick,
  })
  const { calendarProps, title } = useCalendar({}, state)
  const { gridProps, headerProps, weekDays, weeksInMonth } = useCalendarGrid({ weekdayStyle: 'short' }, state)
  return (
    <div {...calendarProps} className="flex flex-col gap-1 p-2">
      <div className="flex items-center gap-1">
        <span className="flex-1 pl-2 font-medium first-letter:uppercase">{title}</span>
        <Button
          variant="ghost"
          size="sm"
          icon={<ChevronLeft />}
          aria-label={t('previous')}
          onClick={() => state.focusPreviousPage()}
        />
        <Button
          variant="ghost"
          size="sm"
          icon={<ChevronRight />}
          aria-label={t('next')}
          onClick={() => state.focusNextPage()}
        />
      </div>
      <table {...gridProps}>
        <thead {...headerProps}>
          <tr>
            {weekDays.map((name) => (
              <th key={name} className="h-7 font-normal text-muted text-xs">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {range(weeksInMonth).map((week) => (
            <tr key={week}>
              {state
                .getDatesInWeek(week)
                .map((date) => date && <Day key={date.toString()} {...{ date, state, today }} />)}
            </tr>
          ))}
        </tbody>
      </table>
      <div className="flex justify-between border-t pt-2">
        <Button variant="ghost" size="sm" onClick={() => onPick(today)}>
          {t('today')}
        </Button>
        <Button variant="ghost" size="sm" onClick={() => onPick(null)}>
          {t('clear')}
        </Button>
      </div>
    </div>
  )
}

function Day({ date, state, today }: { date: CalendarDate; state: CalendarState; today: CalendarDate }): ReactNode {
  const button = useRef<HTMLDivElement>(null)
  const { cellProps, buttonProps, isSelected, isOutsideVisibleRange, formattedDate } = useCalendarCell(
    { date },
    state,
    button,
  )
  return (
    <td {...cellProps} className="p-0">
      <div
        {...buttonProps}
        ref={button}
        className={cn(
          'flex pointer-coarse:size-10 size-9 cursor-pointer select-none items-center justify-center rounded-md tabular-nums focus-visible:outline-offset-0',
          date.compare(today) === 0 && 'font-semibold underline underline-offset-4',
          isSelected ? 'bg-ink text-surface' : 'hover:bg-subtle',
          isOutsideVisibleRange && 'invisible',
        )}
      >
        {formattedDate}
      </div>
    </td>
  )
}
