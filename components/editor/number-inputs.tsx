'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useId, useState } from 'react'
import { useShownUnit } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import { Select } from '@/components/ui/select'
import { TIME_UNITS } from '@/components/ui/time-units'
import { readWholeNumber } from './draft'

interface NumberProps {
  defaultValue: number | null
  /** NaN when the text is no whole number. */
  onChange(value: number | null): void
  placeholder?: string
}

export function NumberInput({ defaultValue, onChange, placeholder }: NumberProps): ReactNode {
  return (
    <Input
      inputMode="numeric"
      autoComplete="off"
      className="w-28"
      placeholder={placeholder}
      defaultValue={Number.isNaN(defaultValue) ? '' : (defaultValue ?? '')}
      onChange={(event) => onChange(readWholeNumber(event.target.value))}
    />
  )
}

/** A number and a unit, for a value in seconds. */
export function DurationInput({ defaultValue, onChange, label }: NumberProps & { label: string }): ReactNode {
  const t = useTranslations('editor.units')
  const id = useId()
  const [typed, setTyped] = useState(() => {
    const [, size] = (defaultValue && TIME_UNITS.findLast(([, each]) => defaultValue % each === 0)) || TIME_UNITS[1]
    return { count: defaultValue ? defaultValue / size : null, size: Number(size) }
  })
  useShownUnit(typed.size)

  function change(next: typeof typed): void {
    setTyped(next)
    onChange(next.count && next.count * next.size)
  }

  return (
    <div className="flex gap-2">
      <NumberInput defaultValue={typed.count} onChange={(count) => change({ ...typed, count })} />
      <Select
        id={id}
        aria-label={t('label', { field: label })}
        className="w-32"
        value={typed.size}
        onChange={(size) => change({ ...typed, size })}
        options={TIME_UNITS.map(([unit, value]) => ({ value, label: t(unit) }))}
      />
    </div>
  )
}
