'use client'

import { ListFilter, Search, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { Button } from './button'
import { cn } from './cn'
import { Input } from './input'
import { Navigating } from './link'
import { Select } from './select'
import { useDebounced } from './use-debounced'
import { useUrlFilters } from './use-url-filters'

/** A row of filters, with a button that clears those in `names` once one is set. */
export function FilterBar({ names, children }: { names: string[]; children: ReactNode }): ReactNode {
  const t = useTranslations('ui')
  const { params, set } = useUrlFilters()
  return (
    <search className="flex flex-wrap items-center gap-2 max-sm:w-full">
      {children}
      {names.some((name) => params.has(name)) && (
        <Button variant="ghost" icon={<X />} onClick={() => set(Object.fromEntries(names.map((name) => [name, null])))}>
          {t('clearFilters')}
        </Button>
      )}
    </search>
  )
}

interface FoldedFiltersProps {
  /** The parameters of each filter that is folded away, to count those that are set. */
  folded: string[][]
  search: ReactNode
  /** The filters that a wide screen shows from the start. */
  children: ReactNode
  /** Rarer filters, which a wide screen too shows only once unfolded. */
  more?(unfolded: boolean): ReactNode
}

/** On a phone only the search box and a button stay, so that the list comes before its filters. */
export function FoldedFilters({ folded, search, children, more }: FoldedFiltersProps): ReactNode {
  const t = useTranslations('ui')
  const { params } = useUrlFilters()
  const [unfolded, setUnfolded] = useState(false)
  const count = folded.filter((names) => names.some((name) => params.has(name))).length
  const toggle = (className: string): ReactNode => (
    <Button icon={<ListFilter />} aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)} className={className}>
      {t('filters', { count })}
    </Button>
  )
  return (
    <>
      <div className="min-w-0 max-sm:flex-1 max-sm:basis-48">{search}</div>
      {toggle('sm:hidden')}
      <div className={cn('contents', !unfolded && 'max-sm:hidden')}>
        {children}
        {more && toggle('max-sm:hidden')}
        {more?.(unfolded)}
      </div>
    </>
  )
}

export function SearchFilter({ name, label }: { name: string; label: string }): ReactNode {
  const { params, pending, set } = useUrlFilters()
  const input = useRef<HTMLInputElement>(null)
  const value = params.get(name) ?? ''
  const search = useDebounced((text: string) => set({ [name]: text.trim() }))

  useEffect(() => {
    // Follows the address (Back, Clear filters), but never overwrites typing.
    if (input.current && input.current !== document.activeElement) input.current.value = value
  }, [value])

  return (
    <div className="relative w-full sm:w-64">
      <Search className="pointer-events-none absolute top-1/2 left-2.5 size-3.5 -translate-y-1/2 text-muted" />
      <Input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        defaultValue={value}
        onChange={(event) => search(event.target.value)}
        className="pl-8"
      />
      {pending && <Navigating />}
    </div>
  )
}

interface SelectFilterProps {
  name: string
  label: string
  /** The choice that filters nothing, such as "Any state". */
  anyLabel: string
  options: { value: string; label: string }[]
}

export function SelectFilter({ name, label, anyLabel, options }: SelectFilterProps): ReactNode {
  const { params, pending, set } = useUrlFilters()
  return (
    <>
      <Select
        aria-label={label}
        value={params.get(name) ?? ''}
        onChange={(value) => set({ [name]: value })}
        options={[{ value: '', label: anyLabel }, ...options]}
        className="w-auto max-w-52 max-sm:max-w-none max-sm:grow max-sm:basis-36"
      />
      {pending && <Navigating />}
    </>
  )
}
