'use client'

import { SearchX } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useLive, useRead } from '@/components/data/use-read'
import { DateFilters } from '@/components/runs/date-filters'
import { ChosenFilter, LookupFilter } from '@/components/runs/subject-filters'
import { EmptyState } from '@/components/ui/empty-state'
import { FilterBar, SelectFilter } from '@/components/ui/filters'
import { Pager } from '@/components/ui/pager'
import type { InputOf, OutputOf } from '@/lib/server/runtime'
import { useActionLabels } from './actions'
import { AuditList } from './audit-list'
import { AUDIT_FILTERS } from './filter-names'

interface AuditLogProps {
  input: InputOf<'listAudit'>
  initial: OutputOf<'listAudit'>
}

export function AuditLog({ input, initial }: AuditLogProps): ReactNode {
  const t = useTranslations('audit')
  const labels = useActionLabels()
  const [search, setSearch] = useState('')
  const { data: members } = useRead('listMembers', { search, limit: 20 })
  const { items, nextCursor } = useLive('listAudit', input, initial)
  return (
    <>
      <FilterBar names={[...AUDIT_FILTERS]}>
        <ChosenFilter name="subjectId" label={items[0]?.subjectName ?? t('columns.subject')} />
        <SelectFilter
          name="action"
          label={t('columns.action')}
          anyLabel={t('filters.anyAction')}
          options={[...labels].map(([value, label]) => ({ value, label }))}
        />
        <LookupFilter
          name="authorId"
          label={t('filters.author')}
          anyLabel={t('filters.anyAuthor')}
          options={members?.items.map(({ id, name, email }) => ({ value: id, label: name, hint: email }))}
          valueLabel={items[0]?.authorName ?? t('filters.author')}
          onSearch={setSearch}
        />
        <DateFilters />
      </FilterBar>
      <AuditList
        entries={items}
        empty={
          <EmptyState icon={<SearchX />} title={t('empty.title')}>
            {t('empty.text')}
          </EmptyState>
        }
      />
      <Pager nextCursor={nextCursor} />
    </>
  )
}
