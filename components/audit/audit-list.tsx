'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { NameLink } from '@/components/ui/link'
import { CellNote, type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import type { WordedAuditEntry } from '@/lib/subjects/audit/schemas'
import { subjectPath, useActionLabels } from './actions'

interface AuditListProps {
  entries: WordedAuditEntry[]
  /** For the subject's own page, where its name would be on every row. */
  oneSubject?: boolean
  empty?: ReactNode
}

export function AuditList({ entries, oneSubject, empty }: AuditListProps): ReactNode {
  const t = useTranslations('audit')
  const labels = useActionLabels()
  const columns: Column<WordedAuditEntry>[] = [
    {
      header: t('columns.action'),
      width: 'w-56',
      cell: ({ action }) => <span className="whitespace-normal font-medium">{labels.get(action) ?? action}</span>,
    },
    {
      header: t(oneSubject ? 'columns.details' : 'columns.subject'),
      cell: (entry) => (
        <>
          {!oneSubject && <Subject entry={entry} />}
          <Facts facts={entry.facts} />
        </>
      ),
    },
    {
      header: t('columns.author'),
      width: 'w-40',
      cell: ({ authorName, via }) => (
        <>
          <span title={authorName}>{authorName}</span>
          <CellNote>{t(`via.${via}`)}</CellNote>
        </>
      ),
    },
    { header: t('columns.at'), width: 'w-52', align: 'end', cell: ({ at }) => <Time value={at} seconds /> },
  ]
  return <Table label={t('title')} columns={columns} rows={entries} rowKey={({ id }) => id} empty={empty} />
}

function Subject({ entry }: { entry: WordedAuditEntry }): ReactNode {
  const workspace = useWorkspace()
  const path = subjectPath(entry)
  if (!path) return <span title={entry.subjectName}>{entry.subjectName}</span>
  return (
    <NameLink href={`/w/${workspace}/${path}`} className="font-normal text-accent">
      {entry.subjectName}
    </NameLink>
  )
}

function Facts({ facts }: Pick<WordedAuditEntry, 'facts'>): ReactNode {
  if (facts.length === 0) return null
  return (
    <dl className="flex flex-wrap gap-x-3 whitespace-normal text-xs">
      {facts.map(({ label, value }, place) => (
        <div key={place} className="min-w-0 *:inline">
          <dt className="text-muted">{label} </dt>
          <dd className="wrap-anywhere">
            {value.map((part) => (typeof part === 'string' ? part : <Time key={part.at} value={part.at} />))}
          </dd>
        </div>
      ))}
    </dl>
  )
}
