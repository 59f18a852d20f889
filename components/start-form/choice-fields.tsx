'use client'

import { union, xor } from 'es-toolkit'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Checkbox } from '@/components/ui/choice'
import { FieldGroup } from '@/components/ui/field'
import { Select, type SelectOption } from '@/components/ui/select'
import { SHORT_LIST } from '@/components/ui/select-list'
import type { FormField } from '@/lib/forms/schema'

export interface ControlProps<Value> {
  field: FormField
  name: string
  value: Value
  onChange(value: Value): void
}

/** A stored choice that the agent no longer offers stays in the list, marked, rather than vanish. */
function useOptions({ options = [] }: FormField, chosen: string[]): SelectOption[] {
  const t = useTranslations('editor.input')
  const [stored] = useState(chosen)
  const offered = options.map(({ value, label }) => ({ value: String(value), label }))
  const gone = union(stored, chosen).filter((value) => value && !offered.some((option) => option.value === value))
  return [...offered, ...gone.map((value) => ({ value, label: t('notOffered', { value }) }))]
}

export function OneChoice({ field, value, onChange }: ControlProps<string>): ReactNode {
  const t = useTranslations('editor.input')
  const options = useOptions(field, [value])
  const nothing = field.placeholder ?? t(field.required ? 'choose' : 'none')
  const all =
    field.required && value ? options : [{ value: '', label: nothing }, ...options.filter((each) => each.value)]
  return <Select options={all} value={value} onChange={(picked) => onChange(picked)} />
}

export function ManyChoices({ field, name, value, onChange }: ControlProps<string[]>): ReactNode {
  const t = useTranslations('editor.input')
  const options = useOptions(field, value)
  const isChosen = (option: SelectOption): boolean => value.includes(option.value)
  const long = options.length > SHORT_LIST
  return (
    <FieldGroup label={field.label} name={name} hint={field.description}>
      {options.length === 0 && <p className="text-muted text-sm">{t('noOptions')}</p>}
      <div className="grid gap-2 empty:hidden sm:grid-cols-2">
        {(long ? options.filter(isChosen) : options).map((option) => (
          <Checkbox
            key={option.value}
            label={option.label}
            checked={isChosen(option)}
            onChange={() => onChange(xor(value, [option.value]))}
          />
        ))}
      </div>
      {long && (
        <Select
          aria-label={t('addTo', { label: field.label })}
          placeholder={t('addTo', { label: field.label })}
          options={options.filter((option) => !isChosen(option))}
          value={null}
          onChange={(picked) => onChange([...value, picked])}
        />
      )}
    </FieldGroup>
  )
}
