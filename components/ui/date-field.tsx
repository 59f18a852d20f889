'use client'

import {
  type DateValue,
  GregorianCalendar,
  parseDate,
  parseDateTime,
  Time,
  toCalendarDateTime,
} from '@internationalized/date'
import { attempt, noop } from 'es-toolkit'
import { CalendarDays } from 'lucide-react'
import { useFormatter, useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
import { I18nProvider } from 'react-aria/I18nProvider'
import { useDateField } from 'react-aria/useDateField'
import { useDateFieldState } from 'react-stately/useDateFieldState'
import { Button } from './button'
import { DateCalendar } from './date-calendar'
import { DateSegment } from './date-segment'
import { findShortMonth, INCOMPLETE_DATE, textOfParts } from './date-text'
import { labelIdOf, useControl, useFaultReport } from './field'
import { Popup } from './popup'

export interface DateFieldProps {
  type?: 'date' | 'dateTime'
  defaultValue?: string
  /** Shown whenever it changes, unless the reader is typing. */
  value?: string
  /** Hears `YYYY-MM-DD` or `YYYY-MM-DDTHH:mm`, empty text for no date, or `INCOMPLETE_DATE`. */
  onChange(value: string): void
  /** The `HH:mm` that a day picked in the calendar gets while no time is typed. */
  defaultTime?: string
  /** For a field that has no label around it. */
  'aria-label'?: string
  /** For such a field too: hears why the date does not exist, and null once it does. */
  onFault?(message: string | null): void
}

const createCalendar = (): GregorianCalendar => new GregorianCalendar()

export function DateField(props: DateFieldProps): ReactNode {
  return (
    <I18nProvider locale={useLocale()}>
      <LocalDateField {...props} />
    </I18nProvider>
  )
}

function LocalDateField(props: DateFieldProps): ReactNode {
  const { type = 'date', value, defaultValue = value ?? '', defaultTime = '00:00', onChange } = props
  const t = useTranslations('ui.date')
  const format = useFormatter()
  const { id, 'aria-describedby': describedBy, 'aria-invalid': invalid } = useControl()
  const box = useRef<HTMLDivElement>(null)
  const group = useRef<HTMLDivElement>(null)
  const opener = useRef<HTMLButtonElement>(null)
  const [open, setOpen] = useState(false)
  const parse = (text: string): DateValue | null =>
    attempt(() => (type === 'date' ? parseDate : parseDateTime)(text))[1]
  const [initial] = useState(() => parse(defaultValue))
  const libraryState = useDateFieldState({
    locale: useLocale(),
    createCalendar,
    defaultValue: initial,
    granularity: type === 'date' ? 'day' : 'minute',
    hourCycle: 24,
    isInvalid: invalid,
  })
  // On blur the library would turn 30 February into the month's last day, without a word.
  const state = { ...libraryState, confirmPlaceholder: noop }
  const labelId = labelIdOf(id)
  const { fieldProps } = useDateField(
    { 'aria-label': props['aria-label'], 'aria-labelledby': labelId, 'aria-describedby': describedBy },
    state,
    group,
  )

  // The library keeps its last whole date while one is half typed, so the text comes from what is shown.
  const parts = state.segments.filter(({ isEditable }) => isEditable)
  const text = textOfParts(parts)
  const reported = useRef(defaultValue === INCOMPLETE_DATE ? defaultValue : text)
  const report = useEffectEvent(onChange)
  useLayoutEffect(() => {
    if (text === reported.current) return
    reported.current = text
    report(text)
  }, [text])

  const short = findShortMonth(parts)
  const fault =
    short &&
    t('shortMonth', {
      month: format.dateTime(short.month, { month: 'long', year: 'numeric', timeZone: 'UTC' }),
      days: short.days,
    })
  const tellField = useFaultReport()
  const reportFault = props.onFault ?? tellField
  useEffect(() => {
    reportFault?.(fault)
    return () => reportFault?.(null)
  }, [reportFault, fault])

  const follow = useEffectEvent((given: string) => {
    if (given === text || group.current?.contains(document.activeElement)) return
    reported.current = given
    state.setValue(parse(given))
  })
  useEffect(() => {
    if (value !== undefined) follow(value)
  }, [value])

  useEffect(() => {
    // A label focuses only a native control by itself.
    const label = labelId ? document.getElementById(labelId) : null
    const focus = (): void => group.current?.querySelector<HTMLElement>('[data-part]')?.focus()
    label?.addEventListener('click', focus)
    return () => label?.removeEventListener('click', focus)
  }, [labelId])

  function pick(day: DateValue | null): void {
    const [hour, minute] = ['hour', 'minute'].map(
      (name, index) => parts.find((part) => part.type === name)?.value ?? Number(defaultTime.split(':')[index]),
    )
    state.setValue(day && type === 'dateTime' ? toCalendarDateTime(day, new Time(hour, minute)) : day)
    setOpen(false)
  }

  return (
    <div ref={box} className="flex h-full items-center gap-1">
      <div {...fieldProps} ref={group} className="flex h-full flex-1 cursor-text items-center whitespace-nowrap">
        {parts.map((part) => (
          <DateSegment key={part.type} segment={part} state={state} />
        ))}
      </div>
      <Button
        ref={opener}
        variant="ghost"
        size="sm"
        icon={<CalendarDays />}
        aria-label={t('open')}
        aria-describedby={labelId}
        aria-haspopup="dialog"
        aria-expanded={open}
        onClick={() => setOpen(true)}
      />
      {open && (
        <Popup
          anchor={box}
          opener={opener}
          aria-label={t('calendar')}
          onClose={() => setOpen(false)}
          onOpenAutoFocus={(event) => {
            event.preventDefault()
            ;(event.currentTarget as HTMLElement).querySelector<HTMLElement>('td [tabindex="0"]')?.focus()
          }}
        >
          <DateCalendar value={parse(text)} onPick={pick} />
        </Popup>
      )}
    </div>
  )
}
