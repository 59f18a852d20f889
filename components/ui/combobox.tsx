'use client'

import { Command } from 'cmdk'
import { deburr } from 'es-toolkit'
import { Check, ChevronsUpDown, Search } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { Popover } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import { cn } from './cn'
import { useControl } from './field'
import { CONTROL_STYLE } from './input'
import { OPTION_STYLE, POPUP_STYLE } from './overlay-style'
import { useDebounced } from './use-debounced'

export interface ComboboxOption {
  value: string
  label: string
  hint?: string
}

interface ComboboxProps {
  options: ComboboxOption[]
  value: string | null
  onChange(value: string, option: ComboboxOption): void
  /** Makes the search the caller's: it is told what was typed, and gives the matching options. */
  onSearch?(text: string): void
  loading?: boolean
  /** The value's label, for when it may not be among the options. */
  valueLabel?: string
  placeholder?: string
  disabled?: boolean
  className?: string
  'aria-label'?: string
}

function fold(text: string): string {
  return deburr(text).toLowerCase().replaceAll('_', ' ').trim()
}

function matches(value: string, search: string, keywords: string[] = []): number {
  return Number([value, ...keywords].some((text) => fold(text).includes(fold(search))))
}

export function Combobox(props: ComboboxProps): ReactNode {
  const { options, value, onChange, onSearch, loading, valueLabel, placeholder, className, ...rest } = props
  const t = useTranslations('ui')
  const { name, ...control } = useControl()
  const [open, setOpen] = useState(false)
  const [picked, setPicked] = useState<ComboboxOption>()
  const search = useDebounced((text: string) => onSearch?.(text))
  const label = [...options, picked].find((option) => option?.value === value)?.label ?? valueLabel ?? value

  function toggle(next: boolean): void {
    setOpen(next)
    if (!next) search('')
  }

  function pick(option: ComboboxOption): void {
    setPicked(option)
    onChange(option.value, option)
    toggle(false)
  }

  return (
    <Popover.Root open={open} onOpenChange={toggle} modal>
      {name && <input type="hidden" name={name} value={value ?? ''} />}
      <Popover.Trigger
        role="combobox"
        {...control}
        {...rest}
        className={cn(CONTROL_STYLE, 'flex items-center justify-between gap-2 pr-2 text-left', className)}
      >
        <span className={cn('truncate', !label && 'text-muted')}>{label || (placeholder ?? t('choose'))}</span>
        <ChevronsUpDown className="size-3.5 shrink-0 text-muted" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          align="start"
          sideOffset={4}
          collisionPadding={8}
          aria-label={t('choose')}
          className={cn(POPUP_STYLE, 'w-(--radix-popover-trigger-width) min-w-64')}
        >
          <Command label={t('search')} shouldFilter={!onSearch} filter={matches} defaultValue={value ?? undefined}>
            <div className="flex items-center gap-2 border-b px-3">
              <Search className="size-3.5 shrink-0 text-muted" />
              <Command.Input
                placeholder={t('search')}
                onValueChange={search}
                className="h-9 w-full pointer-coarse:text-lg outline-none placeholder:text-muted"
              />
            </div>
            <Command.Empty className="px-3 pt-5 pb-3 text-center text-muted">
              {loading ? t('loading') : t('noMatch')}
            </Command.Empty>
            <Command.List label={t('choose')} className="max-h-64 scroll-py-1 overflow-y-auto p-1">
              {options.map((option) => (
                <Command.Item
                  key={option.value}
                  value={option.value || option.label}
                  keywords={[option.label, option.hint ?? '']}
                  onSelect={() => pick(option)}
                  className={cn(OPTION_STYLE, 'data-[selected=true]:bg-subtle')}
                >
                  <Check className={cn('text-accent', option.value !== value && 'invisible')} />
                  <span className="truncate">{option.label}</span>
                  {option.hint && <span className="ml-auto max-w-1/2 truncate text-muted text-xs">{option.hint}</span>}
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
