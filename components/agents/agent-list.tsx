'use client'

import { Bot, Plug, SearchX } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useLive, useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { useRoleLimits } from '@/components/frame/viewer'
import { NewAgentButton } from '@/components/new-agent/new-agent-button'
import { ChosenFilter } from '@/components/runs/subject-filters'
import { Button, ButtonLink } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/empty-state'
import { FilterBar, FoldedFilters, SearchFilter, SelectFilter } from '@/components/ui/filters'
import { Notice } from '@/components/ui/notice'
import { PageHeader } from '@/components/ui/page-header'
import { Pager } from '@/components/ui/pager'
import type { Page } from '@/lib/base/paging'
import { SECOND } from '@/lib/base/time'
import type { InputOf } from '@/lib/server/runtime'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import { AgentTable } from './agent-table'
import { ConnectAgent, type ConnectAgentProps } from './connect-agent'

/** Shown whichever page of the list the agent is on. */
function RefusedKeysNotice({ listed }: { listed: boolean }): ReactNode {
  const t = useTranslations('agents.refused')
  const workspace = useWorkspace()
  const { data } = useRead('listAgents', { refused: true, limit: 1 }, { everyMs: 10 * SECOND })
  if (!data?.items.length) return null
  const show = (
    <ButtonLink size="sm" href={`/w/${workspace}/agents?refused=true`}>
      {t('show')}
    </ButtonLink>
  )
  return (
    <Notice tone="warning" action={!listed && show}>
      {t('some')}
    </Notice>
  )
}

interface AgentListProps extends Omit<ConnectAgentProps, 'onClose'> {
  filters: InputOf<'listAgents'>
  initial: Page<AgentView>
}

export function AgentList({ filters, initial, ...connect }: AgentListProps): ReactNode {
  const t = useTranslations('agents')
  const nav = useTranslations('ui.nav')
  const needs = useTranslations('overview.needs.kinds')
  const { whyNotWrite } = useRoleLimits()
  const [connecting, setConnecting] = useState(false)
  const { items, nextCursor } = useLive('listAgents', filters, initial)
  const filtered = Object.keys(filters).length > 0
  const noneSchedulable = !filtered && !nextCursor && !items.some(({ schedulable }) => schedulable)
  const actions = (
    <>
      <NewAgentButton />
      <Button icon={<Plug />} disabledReason={whyNotWrite} onClick={() => setConnecting(true)}>
        {t('connect.title')}
      </Button>
    </>
  )
  return (
    <>
      <PageHeader title={nav('agents')} description={t('intro')} actions={actions} />
      {connecting && <ConnectAgent {...connect} onClose={() => setConnecting(false)} />}
      {items.length === 0 && !filtered ? (
        <EmptyState icon={<Bot />} title={t('none')} action={actions}>
          {t('noneText')}
        </EmptyState>
      ) : (
        <>
          <RefusedKeysNotice listed={Boolean(filters.refused)} />
          {noneSchedulable && <Notice>{t('noneSchedulable')}</Notice>}
          <FilterBar names={['search', 'schedulable', 'refused', 'need']}>
            {filters.need && <ChosenFilter name="need" label={needs(filters.need)} />}
            <FoldedFilters folded={[['schedulable']]} search={<SearchFilter name="search" label={t('search')} />}>
              <SelectFilter
                name="schedulable"
                label={t('scheduling')}
                anyLabel={t('anyAgent')}
                options={[
                  { value: 'true', label: t('schedulable') },
                  { value: 'false', label: t('notSchedulable') },
                ]}
              />
            </FoldedFilters>
          </FilterBar>
          {items.length > 0 ? <AgentTable agents={items} /> : <EmptyState icon={<SearchX />} title={t('noMatch')} />}
          <Pager nextCursor={nextCursor} />
        </>
      )}
    </>
  )
}
