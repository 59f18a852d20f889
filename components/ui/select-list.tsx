'use client'

import { Command } from 'cmdk'
import { deburr } from 'es-toolkit'
import { Check, Search } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type KeyboardEvent, type ReactNode, type RefObject, useRef, useState } from 'react'
import { SECOND } from '@/lib/base/time'
import { cn } from './cn'
import { OPTION_STYLE } from './overlay-style'
import { Popup } from './popup'

/** A longer list is searched rather than read. */
export const SHORT_LIST = 12

export interface SelectOption<Value = string> {
  value: Value
  label: string
  hint?: string
  /** Why it cannot be picked. It is shown under the label. */
  disabledReason?: string | null
}

export interface ListProps<Value> {
  options: readonly SelectOption<Value>[]
  /** Makes the search the caller's: it is told what was typed, and gives the matching options. */
  onSearch?(text: string): void
  loading?: boolean
  /** What to say when no option matches. */
  emptyText?: ReactNode
  /** Offers what was typed as a last option, where values beyond the list are allowed. */
  otherOption?(text: string): SelectOption<Value>
}

interface SelectListProps<Value> extends ListProps<Value> {
  id: string
  anchor: RefObject<HTMLElement | null>
  value?: Value | null
  /** The character that opened it, if one did. */
  typed: string
  onPick(option: SelectOption<Value>): void
  onClose(): void
}

export function typedCharacter({ key, ctrlKey, metaKey }: KeyboardEvent): string {
  return key.length === 1 && !ctrlKey && !metaKey ? key.trim() : ''
}

function fold(text: string): string {
  return deburr(text).toLowerCase().replaceAll('_', ' ').trim()
}

/** cmdk trims a value, and takes an empty one for none. */
function keyOf(value: unknown): string {
  return JSON.stringify(value ?? null)
}

/** The options that hold the text, with those that are exactly it first. */
function matching<Value>(options: readonly SelectOption<Value>[], text: string): readonly SelectOption<Value>[] {
  const wanted = fold(text)
  const isExact = ({ label }: SelectOption<Value>): number => Number(fold(label) === wanted)
  return options
    .filter(({ label, hint = '' }) => fold(`${label} ${hint}`).includes(wanted))
    .sort((a, b) => isExact(b) - isExact(a))
}

export function SelectList<Value>(props: SelectListProps<Value>): ReactNode {
  const { id, anchor, options, value, typed, loading, emptyText, otherOption, onSearch, onPick, onClose } = props
  const t = useTranslations('ui')
  const searchable = Boolean(onSearch || otherOption) || options.length > SHORT_LIST
  const input = useRef<HTMLInputElement>(null)
  const list = useRef<HTMLDivElement>(null)
  const lastTyped = useRef({ text: typed, at: performance.now() })
  const [search, setSearch] = useState(searchable ? typed : '')
  const [highlighted, setHighlighted] = useState(typed ? startingWith(typed) : keyOf(value))

  const found = onSearch || !search ? options : matching(options, search)
  const other = search.trim() ? otherOption?.(search.trim()) : undefined
  const shown = other && !found.some((option) => option.value === other.value) ? [...found, other] : found
  const enabled = shown.filter((option) => !option.disabledReason)
  const active = enabled.find((option) => keyOf(option.value) === highlighted) ?? enabled[0]

  function startingWith(text: string): string | undefined {
    const option = options.find(({ label }) => fold(label).startsWith(fold(text)))
    return option && keyOf(option.value)
  }

  function handleKey(event: KeyboardEvent): void {
    if (event.key === 'Tab') onClose()
    if (searchable) return
    if (event.key === ' ' && active) {
      event.preventDefault()
      onPick(active)
    }
    const character = typedCharacter(event)
    if (!character) return
    const at = performance.now()
    const text = (at - lastTyped.current.at < SECOND ? lastTyped.current.text : '') + character
    lastTyped.current = { text, at }
    setHighlighted(startingWith(text) ?? highlighted)
  }

  function focusFirst(event: Event): void {
    event.preventDefault()
    // On a phone, the keyboard would cover the options before anyone has asked to type.
    const target = !typed && matchMedia('(pointer: coarse)').matches ? list : searchable ? input : list
    target.current?.focus()
  }

  return (
    <Popup
      id={id}
      anchor={anchor}
      aria-label={t('choose')}
      onClose={onClose}
      onOpenAutoFocus={focusFirst}
      className={cn(
        'flex flex-col',
        searchable ? 'w-(--radix-popover-trigger-width) min-w-64' : 'min-w-(--radix-popover-trigger-width)',
      )}
    >
      <Command
        label={t('search')}
        shouldFilter={false}
        vimBindings={false}
        value={keyOf(active?.value)}
        onValueChange={setHighlighted}
        onKeyDown={handleKey}
        className="flex min-h-0 flex-col outline-none"
      >
        {searchable && (
          <div className="flex items-center gap-2 border-b px-3">
            <Search className="size-3.5 shrink-0 text-muted" />
            <Command.Input
              ref={input}
              placeholder={t('search')}
              value={search}
              onValueChange={(text) => {
                setSearch(text)
                onSearch?.(text)
              }}
              className="h-9 w-full pointer-coarse:text-lg outline-none placeholder:text-muted"
            />
          </div>
        )}
        {shown.length === 0 && (
          <div role="status" className="px-3 pt-5 pb-3 text-center text-muted">
            {loading ? t('loading') : (emptyText ?? t('noMatch'))}
          </div>
        )}
        <Command.List
          ref={list}
          label={t('choose')}
          className={cn('scroll-py-1 overflow-y-auto p-1 outline-none', searchable && 'max-h-64')}
        >
          {shown.map((option) => (
            <Command.Item
              key={keyOf(option.value)}
              value={keyOf(option.value)}
              disabled={Boolean(option.disabledReason)}
              aria-checked={option.value === value}
              onSelect={() => onPick(option)}
              className={cn(
                OPTION_STYLE,
                'pointer-coarse:min-h-10 pr-3 aria-disabled:cursor-not-allowed aria-disabled:text-muted aria-selected:bg-subtle',
              )}
            >
              <Check className={cn('text-accent', option.value !== value && 'invisible')} />
              <span className="min-w-0 break-words">
                {option.label}
                {option.disabledReason && <span className="block text-xs">{option.disabledReason}</span>}
              </span>
              {option.hint && (
                <span className="ml-auto max-w-1/2 shrink-0 truncate text-muted text-xs">{option.hint}</span>
              )}
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Popup>
  )
}
