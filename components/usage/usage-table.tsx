'use client'

import { Coins } from 'lucide-react'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { Blank, Tokens } from '@/components/runs/figures'
import { EmptyState } from '@/components/ui/empty-state'
import { NameLink } from '@/components/ui/link'
import { CellNote, type Column, Table } from '@/components/ui/table'
import type { UsageFacet } from '@/lib/base/usage-facets'
import type { Usage, UsageItem } from '@/lib/workflows/reports/usage/schemas'
import { Spending } from './spending'

export function UsageTable({ by, usage: { items, total } }: { by: UsageFacet; usage: Usage }): ReactNode {
  const t = useTranslations('usage')
  const format = useFormatter()
  const figure = { width: 'w-32', align: 'end' } as const
  const columns: Column<UsageItem>[] = [
    { header: t(`facet.${by}`), cell: (item) => <Name by={by} item={item} /> },
    {
      ...figure,
      header: t('runs'),
      width: 'w-24',
      cell: ({ runs }) => <span className="tabular-nums">{format.number(runs)}</span>,
    },
    { ...figure, header: t('tokens'), hideBelow: 'md', cell: ({ tokens }) => <Tokens value={tokens} /> },
    { ...figure, header: t('cost'), width: 'w-44', cell: (item) => <Spending {...item} /> },
    {
      ...figure,
      header: t('share'),
      width: 'w-20',
      hideBelow: 'md',
      cell: ({ cost }) =>
        cost !== null && total.cost ? (
          <span className="tabular-nums">
            {format.number(cost / total.cost, { style: 'percent', maximumSignificantDigits: 2 })}
          </span>
        ) : (
          <Blank />
        ),
    },
  ]
  return (
    <Table
      label={t(`by.${by}`)}
      columns={columns}
      rows={items}
      rowKey={({ id }) => id ?? ''}
      empty={<EmptyState icon={<Coins />} title={t('empty')} />}
    />
  )
}

function Name({ by, item: { id, name, displayName, deleted } }: { by: UsageFacet; item: UsageItem }): ReactNode {
  const t = useTranslations('usage')
  const base = `/w/${useWorkspace()}`
  if (!id) return <span className="text-muted">{name}</span>
  if (by === 'model') return <span className="font-medium">{name}</span>
  if (by === 'agent')
    return <NameLink href={`${base}/agents/${encodeURIComponent(name)}`}>{displayName ?? name}</NameLink>
  return (
    <>
      {deleted ? t('deleted', { name }) : <NameLink href={`${base}/${by}s/${id}`}>{name}</NameLink>}
      {displayName && <CellNote>{displayName}</CellNote>}
    </>
  )
}
