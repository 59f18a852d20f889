'use client'

import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { localDay } from '@/lib/cron/zone'
import { DateInput } from './date-input'
import { INCOMPLETE_DATE } from './date-text'
import { useFieldNotes } from './field'
import { useNow } from './now'
import { DAY_EDGES, type Dates, datesOf, PERIODS, type Period, timesOf } from './periods'
import { Select } from './select'
import { useDebounced } from './use-debounced'

interface PeriodPickerProps {
  /** Without a `period`, the first preset that fits the dates is shown. */
  value: Dates & { period?: Period }
  /** The zone whose calendar the presets follow. */
  zone: string
  type: 'date' | 'dateTime'
  /** `period` is the preset that gave the dates, if one did. */
  onChange(dates: Dates, period?: Period): void
}

function isSame(a: Dates, b: Dates): boolean {
  return a.from === b.from && a.to === b.to
}

/** The server turns a preset into dates, so a page that stays open past midnight must ask it again. */
function useRefreshEachDay(today: string): void {
  const router = useRouter()
  const shown = useRef(today)
  useEffect(() => {
    if (shown.current !== today) router.refresh()
    shown.current = today
  }, [today, router])
}

/** A dropdown of presets. "Custom", or dates that fit no preset, add a field for each end. */
export function PeriodPicker({ value, zone, type, onChange }: PeriodPickerProps): ReactNode {
  const t = useTranslations('ui.period')
  const now = useNow()
  useRefreshEachDay(localDay(now, zone))
  const [last, setLast] = useState<{ choice: Period | 'custom'; dates: Dates }>()
  // The last choice stands until something else, such as Back, changes the dates.
  const choice =
    last && isSame(last.dates, value)
      ? last.choice
      : (value.period ?? PERIODS.find((period) => isSame(presetOf(period), value)) ?? 'custom')

  function presetOf(period: Period): Dates {
    return (type === 'date' ? datesOf : timesOf)(period, now, zone)
  }

  function choose(next: Period | 'custom'): void {
    const dates = next === 'custom' ? value : presetOf(next)
    setLast({ choice: next, dates })
    if (next !== 'custom') onChange(dates, next)
  }

  function setEnd(end: keyof Dates, text: string): void {
    const dates = { ...value, [end]: text || undefined }
    setLast({ choice: 'custom', dates })
    onChange(dates)
  }

  return (
    <>
      <Select
        aria-label={t('label')}
        value={choice}
        onChange={choose}
        options={[...PERIODS, 'custom' as const].map((each) => ({ value: each, label: t(each) }))}
        className="w-auto max-sm:grow max-sm:basis-36"
      />
      {choice === 'custom' &&
        (['from', 'to'] as const).map((end) => (
          <End key={end} end={end} type={type} value={value[end] ?? ''} onChange={(text) => setEnd(end, text)} />
        ))}
    </>
  )
}

interface EndProps extends Pick<PeriodPickerProps, 'type'> {
  end: keyof Dates
  value: string
  onChange(text: string): void
}

function End({ end, onChange, ...props }: EndProps): ReactNode {
  const t = useTranslations('ui.period')
  const [fault, setFault] = useState<string | null>(null)
  const { notes } = useFieldNotes({ error: fault })
  // The period stays as it was while a date is half typed.
  const apply = useDebounced((text: string) => text !== INCOMPLETE_DATE && onChange(text))
  return (
    <div className="flex flex-wrap items-center gap-1.5 text-muted text-sm max-sm:w-full">
      <span aria-hidden className="max-sm:w-10">
        {t(end)}
      </span>
      <DateInput
        {...props}
        aria-label={t(end)}
        defaultTime={DAY_EDGES[end]}
        onChange={apply}
        onFault={setFault}
        className="w-auto flex-1"
      />
      {notes}
    </div>
  )
}
