'use client'

import { clamp } from 'es-toolkit'
import { Plus, Trash2 } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, use, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Checkbox } from '@/components/ui/choice'
import { DateInput } from '@/components/ui/date-input'
import { Field, FieldGroup, RefusalContext } from '@/components/ui/field'
import { Input, Textarea } from '@/components/ui/input'
import type { FormField } from '@/lib/forms/schema'
import { defaultValues, type FormValue, type FormValues, isActive } from '@/lib/forms/values'
import { type ControlProps, ManyChoices, OneChoice } from './choice-fields'
import { WithPlaceholders } from './placeholders'

const USUAL_ROWS = 4
const MOST_ROWS = 20

interface FormFieldsProps {
  fields: FormField[]
  /** Where these values sit in the request, which is how a refusal names them. */
  path: string
  values: FormValues
  onChange(id: string, value: FormValue): void
}

export function FormFields({ fields, path, values, onChange }: FormFieldsProps): ReactNode {
  return fields
    .filter((field) => isActive(field, fields, values))
    .map((field) => (
      <AnyField
        key={field.id}
        field={field}
        name={`${path}.${field.id}`}
        value={values[field.id] ?? ''}
        onChange={(value) => onChange(field.id, value)}
      />
    ))
}

function AnyField({ value, ...props }: ControlProps<FormValue>): ReactNode {
  const t = useTranslations('editor.input')
  const { field, name, onChange } = props
  const items = Array.isArray(value) ? value : []
  switch (field.type) {
    case 'boolean':
      return (
        <Checkbox
          name={name}
          label={field.label}
          hint={field.description}
          checked={value === true}
          onChange={(event) => onChange(event.target.checked)}
        />
      )
    case 'multi_select':
      return <ManyChoices {...props} value={items as string[]} />
    case 'list':
      return <Rows {...props} value={items as FormValues[]} />
    case 'file':
      return (
        <FieldGroup label={field.label} name={name} hint={t('file')}>
          {null}
        </FieldGroup>
      )
    default:
      return (
        <Field label={field.label} name={name} hint={field.description} optional={!field.required}>
          <TextControl {...props} value={String(value)} />
        </Field>
      )
  }
}

function TextControl(props: ControlProps<string>): ReactNode {
  const { field, value, onChange } = props
  const typing = {
    value,
    placeholder: field.placeholder,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  }
  if (field.type === 'date') {
    return (
      <WithPlaceholders isDate value={value} onChange={onChange}>
        {value.includes('{') ? (
          <Input className="sm:w-44" {...typing} />
        ) : (
          <DateInput className="sm:w-44" defaultValue={value} onChange={onChange} />
        )}
      </WithPlaceholders>
    )
  }
  if (field.type === 'integer' || field.type === 'number') return <Input className="sm:w-44" {...typing} />
  if (['select', 'resource_ref'].includes(field.type) && field.options?.length) return <OneChoice {...props} />
  // A one-line control would drop the line breaks of a stored text.
  const isMultiline = field.type === 'text' || field.multiline || value.includes('\n')
  return (
    <WithPlaceholders value={value} onChange={onChange}>
      {isMultiline ? (
        <Textarea rows={clamp(field.min_rows ?? USUAL_ROWS, 2, MOST_ROWS)} {...typing} />
      ) : (
        <Input {...typing} />
      )}
    </WithPlaceholders>
  )
}

function Rows({ field, name, value: rows, onChange }: ControlProps<FormValues[]>): ReactNode {
  const t = useTranslations('editor.input')
  const refusal = use(RefusalContext)
  // Rows have no identity, so a removal draws them all afresh.
  const [removals, setRemovals] = useState(0)
  const fields = field.item_fields ?? []
  const full = rows.length >= (field.validation?.max_items ?? Number.POSITIVE_INFINITY)

  function remove(index: number): void {
    onChange(rows.toSpliced(index, 1))
    setRemovals(removals + 1)
  }

  return (
    <FieldGroup label={field.label} hint={field.description} error={refusal?.field === name ? refusal.message : null}>
      {rows.map((row, index) => (
        <div key={`${removals} ${index}`} className="flex items-start gap-2 rounded-lg border p-3">
          <fieldset
            aria-label={t('row', { label: field.label, number: index + 1 })}
            className="grid min-w-0 flex-1 gap-3 sm:grid-cols-2"
          >
            <FormFields
              fields={fields}
              path={`${name}.${index}`}
              values={row}
              onChange={(id, value) => onChange(rows.with(index, { ...row, [id]: value }))}
            />
          </fieldset>
          <Button
            variant="ghost"
            size="sm"
            icon={<Trash2 />}
            aria-label={t('removeRow', { number: index + 1 })}
            onClick={() => remove(index)}
          />
        </div>
      ))}
      <Button
        size="sm"
        icon={<Plus />}
        className="self-start"
        disabledReason={fields.length === 0 ? t('rowsAsJson') : full ? t('rowsFull') : null}
        onClick={() => onChange([...rows, defaultValues({ fields })])}
      >
        {t('addRow')}
      </Button>
    </FieldGroup>
  )
}
