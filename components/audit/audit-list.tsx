'use client'

import { isPlainObject } from 'es-toolkit'
import { useMessages, useTranslations } from 'next-intl'
import { Fragment, type ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { NameLink } from '@/components/ui/link'
import { CellNote, type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import type { AuditEntryView } from '@/lib/subjects/audit/schemas'
import { subjectPath, useActionLabels } from './actions'

const ISO_INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/

interface AuditListProps {
  entries: AuditEntryView[]
  /** For the subject's own page, where its name would be on every row. */
  oneSubject?: boolean
  empty?: ReactNode
}

export function AuditList({ entries, oneSubject, empty }: AuditListProps): ReactNode {
  const t = useTranslations('audit')
  const labels = useActionLabels()
  const columns: Column<AuditEntryView>[] = [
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
          <Details details={entry.details} />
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

function Subject({ entry }: { entry: AuditEntryView }): ReactNode {
  const workspace = useWorkspace()
  const path = subjectPath(entry)
  if (!path) return <span title={entry.subjectName}>{entry.subjectName}</span>
  return (
    <NameLink href={`/w/${workspace}/${path}`} className="font-normal text-accent">
      {entry.subjectName}
    </NameLink>
  )
}

function Details({ details }: Pick<AuditEntryView, 'details'>): ReactNode {
  const { fields, reasons }: Record<'fields' | 'reasons', Record<string, string>> = useMessages().audit
  const given = Object.entries(details).filter(
    ([field, value]) => value !== null && value !== '' && field !== 'scheduleId',
  )
  if (given.length === 0) return null
  return (
    <dl className="flex flex-wrap gap-x-3 whitespace-normal text-xs">
      {given.map(([field, value]) => (
        <div key={field} className="min-w-0 *:inline">
          <dt className="text-muted">{fields[field] ?? field} </dt>
          <dd className="wrap-anywhere">
            <Value value={(field === 'reason' && reasons[String(value)]) || value} />
          </dd>
        </div>
      ))}
    </dl>
  )
}

function Value({ value }: { value: unknown }): ReactNode {
  const t = useTranslations('audit.value')
  const { fields }: Record<'fields', Record<string, string>> = useMessages().audit
  if (value === null || value === undefined || value === '') return t('none')
  if (typeof value === 'boolean') return t(value ? 'yes' : 'no')
  if (typeof value === 'string') return ISO_INSTANT.test(value) && Date.parse(value) ? <Time value={value} /> : value
  if (Array.isArray(value))
    return value.map((item) => (isPlainObject(item) ? JSON.stringify(item) : item)).join(', ') || t('none')
  if (!isPlainObject(value)) return String(value)
  if (Object.keys(value).length === 0) return t('changed')
  if (!('to' in value)) {
    return Object.entries(value).map(([field, part], index) => (
      <Fragment key={field}>
        {index > 0 && ' · '}
        <span className="text-muted">{fields[field] ?? field}</span> <Value value={part} />
      </Fragment>
    ))
  }
  return (
    <>
      <Value value={value.from} /> → <Value value={value.to} />
    </>
  )
}
