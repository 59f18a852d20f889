'use client'

import { KeyRound } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useLive } from '@/components/data/use-read'
import { Button } from '@/components/ui/button'
import { Confirm } from '@/components/ui/dialog'
import { EmptyState } from '@/components/ui/empty-state'
import { FilterBar, SelectFilter } from '@/components/ui/filters'
import { PageHeader } from '@/components/ui/page-header'
import { Pager } from '@/components/ui/pager'
import { CellNote, type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import type { Page } from '@/lib/base/paging'
import type { InputOf } from '@/lib/server/runtime'
import type { KeyView } from '@/lib/subjects/people/schemas'
import { NewKey } from './new-key'

function Revoke({ id, name, kind }: KeyView): ReactNode {
  const t = useTranslations('settings')
  const revoke = useOperation('revokeKey', { success: t('keys.revoked') })
  return (
    <Confirm
      danger
      title={t('keys.revokeTitle', { name })}
      description={t(`keys.${kind}.revokeText`)}
      trigger={
        <Button size="sm" aria-label={t('revokeLabel', { name })}>
          {t('revoke')}
        </Button>
      }
      submitLabel={t('revoke')}
      action={revoke}
      input={{ id }}
    />
  )
}

interface KeysProps {
  filters: InputOf<'listKeys'>
  initial: Page<KeyView>
  whyNoAgentKey: string | null
}

export function Keys({ filters, initial, whyNoAgentKey }: KeysProps): ReactNode {
  const t = useTranslations('settings.keys')
  const all = useTranslations()
  const { items, nextCursor } = useLive('listKeys', filters, initial)
  const columns: Column<KeyView>[] = [
    {
      header: t('name'),
      cell: ({ name, start }) => (
        <>
          <span title={name} className="font-medium">
            {name}
          </span>
          <CellNote>
            <code>{start}…</code>
          </CellNote>
        </>
      ),
    },
    { header: t('kind'), width: 'w-28', cell: ({ kind }) => t(`${kind}.label`) },
    {
      header: t('issuedBy'),
      width: 'w-1/5',
      hideBelow: 'md',
      cell: ({ issuedBy, createdAt }) => (
        <>
          {issuedBy}
          <CellNote>
            <Time value={createdAt} />
          </CellNote>
        </>
      ),
    },
    {
      header: t('lastUsed'),
      width: 'w-40',
      cell: ({ lastUsedAt }) =>
        lastUsedAt ? <Time value={lastUsedAt} format="relative" /> : <span className="text-muted">{t('never')}</span>,
    },
    { header: all('ui.actions'), width: 'w-28', align: 'end', control: true, cell: (row) => <Revoke {...row} /> },
  ]
  return (
    <>
      <PageHeader
        title={all('settings.tabs.keys')}
        description={t('description')}
        actions={
          <>
            <NewKey kind="agent" whyNot={whyNoAgentKey} />
            <NewKey kind="api" whyNot={null} />
          </>
        }
      />
      <FilterBar names={['kind']}>
        <SelectFilter
          name="kind"
          label={t('kind')}
          anyLabel={t('anyKind')}
          options={(['api', 'agent'] as const).map((value) => ({ value, label: t(`${value}.label`) }))}
        />
      </FilterBar>
      <Table
        label={all('settings.tabs.keys')}
        columns={columns}
        rows={items}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={<KeyRound />} title={t('none')}>
            {t('noneText')}
          </EmptyState>
        }
      />
      <Pager nextCursor={nextCursor} />
      <p className="text-muted text-sm">
        {t.rich('reference', {
          link: (text) => (
            <a href="/api/docs" className="text-accent underline underline-offset-2">
              {text}
            </a>
          ),
        })}
      </p>
    </>
  )
}
