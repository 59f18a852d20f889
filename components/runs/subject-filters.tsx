'use client'

import { X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRead } from '@/components/data/use-read'
import { Button } from '@/components/ui/button'
import { Navigating } from '@/components/ui/link'
import { Select, type SelectOption } from '@/components/ui/select'
import { useUrlFilters } from '@/components/ui/use-url-filters'

interface LookupFilterProps {
  name: string
  label: string
  anyLabel: string
  options?: SelectOption[]
  valueLabel?: string
  onSearch(text: string): void
}

/** A filter whose choices are too many to list, so the server searches them. */
export function LookupFilter({ name, label, anyLabel, options, ...rest }: LookupFilterProps): ReactNode {
  const { params, pending, set } = useUrlFilters()
  return (
    <>
      <Select
        {...rest}
        aria-label={label}
        options={[{ value: '', label: anyLabel }, ...(options ?? [])]}
        value={params.get(name) ?? ''}
        onChange={(value) => set({ [name]: value })}
        className="w-44 max-sm:grow max-sm:basis-36"
      />
      {pending && <Navigating />}
    </>
  )
}

export function AgentFilter(): ReactNode {
  const t = useTranslations('runs.filters')
  const [search, setSearch] = useState('')
  const { data } = useRead('listAgents', { search, limit: 20 })
  const options = data?.items.map(({ name, displayName }) => ({ value: name, label: displayName }))
  return (
    <LookupFilter name="agent" label={t('agent')} anyLabel={t('anyAgent')} options={options} onSearch={setSearch} />
  )
}

export function MissionFilter(): ReactNode {
  const t = useTranslations('runs.filters')
  const [search, setSearch] = useState('')
  const id = useUrlFilters().params.get('missionId') ?? ''
  const { data } = useRead('listMissions', { search, state: 'all', limit: 20 })
  const chosen = useRead('getMission', { id }, { enabled: Boolean(id) })
  return (
    <LookupFilter
      name="missionId"
      label={t('mission')}
      anyLabel={t('anyMission')}
      options={data?.items.map(({ id, name }) => ({ value: id, label: name }))}
      valueLabel={chosen.data?.name ?? t('mission')}
      onSearch={setSearch}
    />
  )
}

/** A filter that only a link sets, such as one schedule. Pressing it takes it off. */
export function ChosenFilter({ name, label }: { name: string; label: string }): ReactNode {
  const t = useTranslations('runs.filters')
  const { params, set } = useUrlFilters()
  if (!params.has(name)) return null
  return (
    <Button aria-label={t('remove', { label })} onClick={() => set({ [name]: null })} className="max-w-64">
      <span className="truncate">{label}</span>
      <X />
    </Button>
  )
}
