import { union, xor } from 'es-toolkit'
import { useFormatter } from 'next-intl'
import type { ReactNode } from 'react'
import { Checkbox } from '@/components/ui/choice'
import { Field, FieldGroup } from '@/components/ui/field'
import { Select } from '@/components/ui/select'

interface ChoiceProps<Value, Chosen> {
  label: string
  value: Chosen
  options: readonly Value[]
  nameOf(value: Value): string
  onChange(value: Chosen): void
}

/** A value typed as cron joins the options, so that the control never shows another. */
export function PickOne<Value extends string | number>(
  props: ChoiceProps<Value, Value> & { className: string },
): ReactNode {
  const { label, value, nameOf, onChange, className } = props
  const options = union(props.options, [value]).map((each) => ({ value: each, label: nameOf(each) }))
  return (
    <Field label={label} className={className}>
      <Select value={value} onChange={(picked) => onChange(picked as Value)} options={options} />
    </Field>
  )
}

/** The last ticked box stays ticked. */
export function PickSome({ label, value, options, nameOf, onChange }: ChoiceProps<number, number[]>): ReactNode {
  return (
    <FieldGroup label={label} className="w-full">
      <div className="flex flex-wrap gap-x-5 gap-y-2">
        {options.map((option) => {
          const toggled = xor(value, [option])
          return (
            <Checkbox
              key={option}
              label={nameOf(option)}
              checked={value.includes(option)}
              onChange={() => toggled.length > 0 && onChange(toggled)}
            />
          )
        })}
      </div>
    </FieldGroup>
  )
}

export function twoDigits(value: number): string {
  return String(value).padStart(2, '0')
}

export function useDayName(weekday: 'long' | 'short'): (day: number) => string {
  const format = useFormatter()
  // 1 January 2023 was a Sunday.
  return (day) => format.dateTime(Date.UTC(2023, 0, 1 + day), { weekday, timeZone: 'UTC' })
}
