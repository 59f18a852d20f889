'use client'

import { ChevronDown } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react'
import { cn } from './cn'
import { useControl } from './field'
import { CONTROL_STYLE } from './input'
import { type ListProps, SelectList, type SelectOption, typedCharacter } from './select-list'
import { useDebounced } from './use-debounced'

export type { SelectOption }

interface SelectProps<Value> extends ListProps<Value> {
  /** Left out, it keeps its own value, which a form reads under the name of the field around it. */
  value?: Value | null
  defaultValue?: NoInfer<Value>
  onChange?: NoInfer<(value: Value, option: SelectOption<Value>) => void>
  /** The value's label, for when it may not be among the options. */
  valueLabel?: string
  placeholder?: string
  disabled?: boolean
  id?: string
  className?: string
  'aria-label'?: string
}

/** The one dropdown. It has a search box when the options are many, or the search is the caller's. */
export function Select<Value extends string | number = string>(props: SelectProps<Value>): ReactNode {
  const { options, onSearch, loading, emptyText, otherOption, ...own } = props
  const { value: given, defaultValue, onChange, valueLabel, placeholder, className, ...button } = own
  const t = useTranslations('ui')
  const { name, ...control } = useControl()
  const popupId = useId()
  const trigger = useRef<HTMLButtonElement>(null)
  const [opened, setOpened] = useState<{ typed: string }>()
  const [picked, setPicked] = useState<SelectOption<Value>>()
  const search = useDebounced((text: string) => onSearch?.(text))
  const value = given === undefined ? (picked?.value ?? defaultValue) : given
  const label = [...options, picked].find((option) => option && option.value === value)?.label ?? valueLabel ?? value

  function close(): void {
    setOpened(undefined)
    search('')
  }

  function pick(option: SelectOption<Value>): void {
    setPicked(option)
    if (option.value !== value) onChange?.(option.value, option)
    close()
  }

  function openByKey(event: KeyboardEvent): void {
    const typed = typedCharacter(event)
    if (!typed && event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return
    event.preventDefault()
    setOpened({ typed })
    search(typed)
  }

  return (
    <>
      {name && <input type="hidden" name={name} value={value ?? ''} />}
      <button
        ref={trigger}
        type="button"
        role="combobox"
        aria-haspopup="dialog"
        aria-expanded={Boolean(opened)}
        aria-controls={opened && popupId}
        onClick={() => setOpened({ typed: '' })}
        onKeyDown={openByKey}
        {...control}
        {...button}
        className={cn(CONTROL_STYLE, 'flex items-center justify-between gap-2 pr-2 text-left', className)}
      >
        <span className={cn('truncate', !label && 'text-muted')}>{label || (placeholder ?? t('choose'))}</span>
        <ChevronDown className="size-3.5 shrink-0 text-muted" />
      </button>
      {opened && (
        <SelectList
          {...{ options, loading, emptyText, otherOption, value }}
          id={popupId}
          anchor={trigger}
          typed={opened.typed}
          onSearch={onSearch && search}
          onPick={pick}
          onClose={close}
        />
      )}
    </>
  )
}
