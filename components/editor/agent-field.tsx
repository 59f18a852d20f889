'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRead } from '@/components/data/use-read'
import { Field } from '@/components/ui/field'
import { Select } from '@/components/ui/select'
import type { AgentView } from '@/lib/subjects/agents/schemas'

interface AgentFieldProps {
  value: AgentView | null
  /** A saved schedule keeps its agent. */
  fixed?: boolean
  onChange(agent: AgentView): void
}

export function AgentField({ value, fixed, onChange }: AgentFieldProps): ReactNode {
  const t = useTranslations('editor.agent')
  const [search, setSearch] = useState('')
  // A search also finds the agents that cannot be scheduled, so that each can say why.
  const query = search ? { search } : { schedulable: true }
  const { data, isFetching } = useRead('listAgents', query, { enabled: !fixed })
  const agents = data?.items ?? []
  return (
    <Field
      label={t('label')}
      name="agent"
      error={fixed ? null : value?.can.schedule.whyNot}
      hint={
        fixed ? t('fixed') : value?.description ? <span className="line-clamp-2">{value.description}</span> : t('hint')
      }
    >
      <Select
        options={agents.map(({ name, displayName, can }) => ({
          value: name,
          label: displayName,
          hint: name === displayName ? undefined : name,
          disabledReason: can.schedule.whyNot,
        }))}
        value={value?.name ?? null}
        valueLabel={value?.displayName}
        disabled={fixed}
        loading={isFetching}
        onSearch={setSearch}
        onChange={(picked) => {
          const agent = agents.find(({ name }) => name === picked)
          if (agent) onChange(agent)
        }}
      />
    </Field>
  )
}
