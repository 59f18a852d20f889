'use client'

import { Plus, Zap } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useLive } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { AgentCard } from '@/components/endpoints/card'
import { ButtonLink } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { PageHeader } from '@/components/ui/page-header'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import { AgentMenu, RestoreButton } from './agent-actions'
import { CapabilityBadge, WarningBadges } from './agent-badges'
import { AgentFacts } from './agent-facts'
import { AgentGuards } from './agent-guards'
import { AgentBudget, UsageBySchedule } from './agent-usage'
import { RefusedKey } from './refused-key'

interface AgentDetailProps {
  initial: AgentView
  /** The sections above today's use. */
  children: ReactNode
}

export function AgentDetail({ initial, children }: AgentDetailProps): ReactNode {
  const t = useTranslations()
  const base = `/w/${useWorkspace()}`
  const agent = useLive('getAgent', { name: initial.name }, initial)
  const name = encodeURIComponent(agent.name)
  const canComeBack = agent.reason === 'retired' || agent.reason === 'undeclared' || agent.reason === 'supervaizer'
  return (
    <>
      <PageHeader
        title={agent.displayName}
        breadcrumbs={[{ href: `${base}/agents`, label: t('ui.nav.agents') }]}
        badges={
          <>
            <CapabilityBadge schedulable={agent.schedulable} />
            <WarningBadges agent={agent} />
          </>
        }
        description={agent.description && <p className="line-clamp-3">{agent.description}</p>}
        actions={
          <>
            <ButtonLink icon={<Zap />} href={`${base}/agents/${name}/start`} disabledReason={agent.can.start.whyNot}>
              {t('agents.runNow')}
            </ButtonLink>
            <ButtonLink
              variant="primary"
              icon={<Plus />}
              href={`${base}/schedules/new?agent=${name}`}
              disabledReason={agent.can.schedule.whyNot}
            >
              {t('missions.schedules.new')}
            </ButtonLink>
            {agent.kind !== 'remote' && <AgentMenu agent={agent} />}
          </>
        }
      />
      {agent.reasonText && (
        <Notice
          tone={agent.schedules.paused > 0 ? 'warning' : 'neutral'}
          title={t('agents.cannotBeScheduled')}
          action={canComeBack && <RestoreButton agent={agent} />}
        >
          {agent.reasonText}
        </Notice>
      )}
      {/* It accepts schedules, yet none of them would run. */}
      {agent.can.schedule.allowed && !agent.can.start.allowed && (
        <Notice tone="warning">{agent.can.start.whyNot}</Notice>
      )}
      {agent.kind !== 'builtin' && agent.reachable === false && (
        <Notice tone="danger">{t('agents.unreachableText', { address: agent.address ?? '–' })}</Notice>
      )}
      <RefusedKey agent={agent} />
      <div className="grid items-start gap-6 xl:grid-cols-[minmax(0,1fr)_24rem]">
        <div className="flex min-w-0 flex-col gap-6">
          {children}
          {agent.kind === 'a2a' && <AgentCard agent={agent} />}
          <AgentBudget agent={agent} />
          <UsageBySchedule agent={agent} />
        </div>
        <div className="flex min-w-0 flex-col gap-6">
          <AgentFacts agent={agent} />
          <AgentGuards agent={agent} />
        </div>
      </div>
    </>
  )
}
