'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useRef } from 'react'
import { Input } from '@/components/ui/input'
import { Navigating } from '@/components/ui/link'
import { Select } from '@/components/ui/select'
import { useDebounced } from '@/components/ui/use-debounced'
import { useUrlFilters } from '@/components/ui/use-url-filters'
import { type Dates, PERIODS, type Period } from './periods'

export function PeriodFilter({ period, ...dates }: Dates & { period?: Period }): ReactNode {
  const t = useTranslations('usage.period')
  const { pending, set } = useUrlFilters()

  function choose(changed: Dates): void {
    const { from, to } = { ...dates, ...changed }
    set({ from, to, period: from || to ? null : 'allTime' })
  }

  return (
    <search className="flex flex-wrap items-center gap-2">
      <Select
        aria-label={t('label')}
        value={period ?? null}
        placeholder={t('custom')}
        onChange={(period) => set({ period, from: null, to: null })}
        options={(Object.keys(PERIODS) as Period[]).map((value) => ({ value, label: t(value) }))}
        className="sm:w-44"
      />
      <DateFilter label={t('from')} value={dates.from} onChange={(from) => choose({ from })} />
      <DateFilter label={t('to')} value={dates.to} onChange={(to) => choose({ to })} />
      <span className="text-muted text-xs">UTC</span>
      {pending && <Navigating />}
    </search>
  )
}

interface DateFilterProps {
  label: string
  value?: string
  onChange(value: string): void
}

function DateFilter({ label, value = '', onChange }: DateFilterProps): ReactNode {
  const input = useRef<HTMLInputElement>(null)
  const apply = useDebounced(onChange)

  useEffect(() => {
    // It follows the address, but never overwrites typing.
    if (input.current && input.current !== document.activeElement) input.current.value = value
  }, [value])

  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: Input is the control.
    <label className="flex items-center gap-1.5 text-muted text-sm max-sm:w-full">
      <span className="max-sm:w-10">{label}</span>
      <Input
        ref={input}
        type="date"
        min="1971-01-01"
        max="2199-12-30"
        defaultValue={value}
        onChange={({ target }) => target.validity.valid && apply(target.value)}
        className="flex-1 sm:w-38"
      />
    </label>
  )
}
