'use client'

import { Plus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useRead } from '@/components/data/use-read'
import { Button } from '@/components/ui/button'
import { FormDialog } from '@/components/ui/dialog'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import { Select } from '@/components/ui/select'

export interface ChosenMission {
  id: string
  name: string
}

interface MissionFieldProps {
  /** Only an owner may schedule in a mission, but an admin may start a run in any. */
  among: 'owned' | 'visible'
  value: ChosenMission | null
  /** What it shows while none is chosen, where that is allowed. */
  placeholder?: string
  onChange(mission: ChosenMission): void
}

/** A mission, which the viewer can create without leaving the form. */
export function MissionField({ among, value, placeholder, onChange }: MissionFieldProps): ReactNode {
  const t = useTranslations('editor.mission')
  const missions = useTranslations('missions')
  const [search, setSearch] = useState('')
  const { data, isFetching } = useRead('listMissions', { mine: among === 'owned', search })
  const create = useOperation('createMission')
  const ownsNone = !value && !search && data?.items.length === 0
  return (
    <Field label={t('label')} name="missionId" hint={t('hint')}>
      <div className="flex gap-2">
        <Select
          options={data?.items.map(({ id, name }) => ({ value: id, label: name })) ?? []}
          value={value?.id ?? null}
          valueLabel={value?.name}
          placeholder={placeholder ?? (ownsNone ? t('none') : undefined)}
          loading={isFetching}
          onSearch={setSearch}
          onChange={(id, { label }) => onChange({ id, name: label })}
        />
        <FormDialog
          title={t('new')}
          description={missions('newText')}
          trigger={<Button icon={<Plus />}>{t('new')}</Button>}
          submitLabel={t('create')}
          action={create}
          toInput={(form) => ({ name: textOf(form, 'name') })}
          onDone={({ id, name }) => onChange({ id, name })}
        >
          <Field label={t('name')} name="name">
            <Input placeholder={t('namePlaceholder')} autoComplete="off" />
          </Field>
        </FormDialog>
      </div>
    </Field>
  )
}
