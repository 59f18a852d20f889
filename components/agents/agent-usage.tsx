import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { Card, Section } from '@/components/ui/card'
import { NameLink } from '@/components/ui/link'
import { Money } from '@/components/ui/money'
import { CellNote, type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import { SECOND } from '@/lib/base/time'
import type { OutputOf } from '@/lib/server/runtime'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import { BudgetMeter } from './budget-meter'

type Usage = OutputOf<'getAgentUsage'>

export function AgentBudget({ agent: { kind, usage, limits } }: { agent: AgentView }): ReactNode {
  const t = useTranslations('agents.usage')
  const { tokensToday: tokens, spent, resetsAt } = usage
  const budget = limits.maxTokensPerDay
  const figure = (text: ReactNode): ReactNode => (
    <span className="font-semibold text-ink text-xl tabular-nums tracking-tight">{text}</span>
  )
  return (
    <Section title={t('title')}>
      <Card className="flex flex-col gap-2 text-muted text-sm">
        {tokens === null ? (
          <>
            <p>{figure(t('notReported'))}</p>
            <p>{t(kind === 'a2a' ? 'neverReported' : 'notEnforced', { budget })}</p>
          </>
        ) : (
          <>
            <p>{t.rich('share', { tokens, budget, figure })}</p>
            <BudgetMeter tokens={tokens} budget={budget} spent={spent} />
            {spent && <p className="font-medium text-danger">{t('spent')}</p>}
            <p>{t.rich('resets', { time: () => <Time value={resetsAt} format="weekday" /> })}</p>
          </>
        )}
      </Card>
    </Section>
  )
}

/** It adds up the whole day's runs, so the page does not wait for it, and reads it less often than the rest. */
export function UsageBySchedule({ agent }: { agent: AgentView }): ReactNode {
  const t = useTranslations('agents.usage')
  const format = useFormatter()
  const workspace = useWorkspace()
  const { data } = useRead('getAgentUsage', { name: agent.name }, { everyMs: 10 * SECOND })
  if (!data?.items.length) return null
  const { from, items } = data
  const columns: Column<Usage['items'][number]>[] = [
    {
      header: t('schedule'),
      cell: ({ scheduleId, scheduleName }) =>
        scheduleId && scheduleName ? (
          <NameLink href={`/w/${workspace}/runs?scheduleId=${scheduleId}&started=true&from=${from}`}>
            {scheduleName}
          </NameLink>
        ) : (
          t('noSchedule')
        ),
    },
    { header: t('runs'), width: 'w-28', align: 'end', cell: ({ runs }) => format.number(runs) },
    {
      header: t('tokens'),
      width: 'w-28',
      align: 'end',
      cell: ({ tokens }) =>
        tokens === null ? <span className="text-muted">{t('notReported')}</span> : format.number(tokens),
    },
    {
      header: t('cost'),
      width: 'w-24',
      align: 'end',
      cell: ({ cost, unpricedRuns }) => (
        <>
          <Money dollars={cost} />
          {cost !== null && unpricedRuns > 0 && <CellNote wrap>{t('unpriced', { count: unpricedRuns })}</CellNote>}
        </>
      ),
    },
    {
      header: t('ofBudget'),
      width: 'w-28',
      align: 'end',
      cell: ({ tokens }) =>
        tokens === null
          ? '–'
          : format.number(tokens / agent.limits.maxTokensPerDay, { style: 'percent', maximumFractionDigits: 1 }),
    },
  ]
  return (
    <Section title={t('bySchedule')}>
      <Table label={t('bySchedule')} columns={columns} rows={items} rowKey={({ scheduleId }) => scheduleId ?? ''} />
    </Section>
  )
}
