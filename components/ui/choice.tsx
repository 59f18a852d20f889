'use client'

import { Switch as SwitchPrimitive } from 'radix-ui'
import { type ComponentProps, type ReactNode, useId } from 'react'
import { cn } from './cn'
import { FieldGroup, type FieldProps, useFieldNotes } from './field'

type Labelled = Pick<FieldProps, 'label' | 'hint' | 'error'>

function Row(props: { id?: string; label: ReactNode; notes: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-w-0 items-start gap-2.5">
      {props.children}
      <div className="flex min-w-0 flex-col gap-0.5">
        <label htmlFor={props.id} className="text-sm">
          {props.label}
        </label>
        {props.notes}
      </div>
    </div>
  )
}

const BOX_STYLE = 'size-4 shrink-0 accent-accent-solid'

function Choice({ label, hint, error, className, ...props }: ComponentProps<'input'> & Labelled): ReactNode {
  // One of several that share a name leaves the refusal to its group.
  const { control, notes } = useFieldNotes({ name: props.value === undefined ? props.name : undefined, hint, error })
  return (
    <Row id={control.id} label={label} notes={notes}>
      <input {...control} className={cn(BOX_STYLE, 'mt-0.5', className)} {...props} />
    </Row>
  )
}

export function Checkbox(props: ComponentProps<'input'> & Labelled): ReactNode {
  return <Choice type="checkbox" {...props} />
}

/** A checkbox with no visible label, to select a table's row. */
export function RowCheckbox(props: ComponentProps<'input'> & { 'aria-label': string }): ReactNode {
  return <input type="checkbox" className={cn(BOX_STYLE, 'block')} {...props} />
}

interface RadioGroupProps<Value extends string> extends Omit<FieldProps, 'children' | 'optional'> {
  options: { value: Value; label: ReactNode; hint?: ReactNode }[]
  value?: Value
  defaultValue?: Value
  onChange?(value: Value): void
}

export function RadioGroup<Value extends string>(props: RadioGroupProps<Value>): ReactNode {
  const { options, value, defaultValue, onChange, ...group } = props
  const ownName = useId()
  return (
    <FieldGroup {...group}>
      {options.map((option) => (
        <Choice
          key={option.value}
          type="radio"
          name={group.name ?? ownName}
          {...option}
          {...(value === undefined
            ? { defaultChecked: option.value === defaultValue }
            : { checked: option.value === value })}
          onChange={() => onChange?.(option.value)}
        />
      ))}
    </FieldGroup>
  )
}

export function Switch(props: ComponentProps<typeof SwitchPrimitive.Root> & Labelled): ReactNode {
  const { label, hint, error, ...rest } = props
  const { control, notes } = useFieldNotes({ name: rest.name, hint, error })
  return (
    <Row id={control.id} label={label} notes={notes}>
      <SwitchPrimitive.Root
        {...control}
        {...rest}
        className="h-5 w-8 shrink-0 rounded-full bg-control p-0.5 disabled:cursor-not-allowed disabled:opacity-55 data-[state=checked]:bg-accent-solid"
      >
        <SwitchPrimitive.Thumb className="block size-4 rounded-full bg-on-solid transition-transform data-[state=checked]:translate-x-3" />
      </SwitchPrimitive.Root>
    </Row>
  )
}
