import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { NameLink } from '@/components/ui/link'
import { CellNote, type Column, Table } from '@/components/ui/table'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import { CapabilityBadge, Reachability, WarningBadges } from './agent-badges'
import { BudgetMeter } from './budget-meter'

/** "Lead scorer" and "lead-scorer" are one name. */
function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '')
}

export function AgentTable({ agents }: { agents: AgentView[] }): ReactNode {
  const t = useTranslations('agents')
  const nav = useTranslations('ui.nav')
  const workspace = useWorkspace()
  const columns: Column<AgentView>[] = [
    {
      header: t('agent'),
      cell: ({ name, displayName }) => (
        <>
          <NameLink href={`/w/${workspace}/agents/${encodeURIComponent(name)}`}>{displayName}</NameLink>
          {lettersOf(name) !== lettersOf(displayName) && <CellNote>{name}</CellNote>}
        </>
      ),
    },
    {
      header: t('scheduling'),
      cell: (agent) => (
        <div className="flex flex-col gap-1">
          <div className="flex flex-wrap gap-1">
            <CapabilityBadge schedulable={agent.schedulable} />
            <WarningBadges agent={agent} />
          </div>
          {agent.reasonText && <CellNote wrap>{agent.reasonText}</CellNote>}
        </div>
      ),
    },
    { header: t('connection'), width: 'w-36', cell: (agent) => <Reachability agent={agent} /> },
    {
      header: nav('schedules'),
      width: 'w-28',
      hideBelow: 'lg',
      cell: ({ schedules: { active, paused } }) => (
        <>
          {active + paused > 0 ? t('activeCount', { active }) : <span className="text-muted">–</span>}
          {paused > 0 && <CellNote>{t('pausedCount', { paused })}</CellNote>}
        </>
      ),
    },
    {
      header: t('usage.tokensToday'),
      width: 'w-44',
      hideBelow: 'md',
      cell: ({ usage: { tokensToday: tokens, spent }, limits: { maxTokensPerDay: budget } }) =>
        tokens === null ? (
          <span className="text-muted">{t('usage.notReported')}</span>
        ) : (
          <div className="flex flex-col gap-1 tabular-nums">
            {t('usage.shortShare', { tokens, budget })}
            <BudgetMeter tokens={tokens} budget={budget} spent={spent} />
          </div>
        ),
    },
  ]
  return <Table label={nav('agents')} columns={columns} rows={agents} rowKey={({ id }) => id} />
}
