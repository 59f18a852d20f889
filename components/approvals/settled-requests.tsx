import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRead } from '@/components/data/use-read'
import { Card, Section } from '@/components/ui/card'
import { Disclosure } from '@/components/ui/disclosure'
import { Skeleton } from '@/components/ui/skeleton'
import { Time } from '@/components/ui/time'
import type { RequestSummary } from '@/lib/subjects/runs/requests/schemas'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { ArgumentList } from './argument-list'
import { DecisionBadge } from './request-kind'

interface SettledProps {
  runId: string
  request: RequestSummary
}

/** What the run asked earlier, newest first, and what came of each. */
export function SettledRequests({ run }: { run: RunDetail }): ReactNode {
  const t = useTranslations('approvals.past')
  if (run.settledRequests.length === 0) return null
  return (
    <Section title={t('title')}>
      <Card className="p-0">
        <ul className="divide-y text-sm">
          {run.settledRequests.toReversed().map((request) => (
            <Settled key={request.id} runId={run.id} request={request} />
          ))}
        </ul>
      </Card>
    </Section>
  )
}

function Settled({ runId, request }: SettledProps): ReactNode {
  const t = useTranslations('approvals.past')
  const [open, setOpen] = useState(false)
  const { state, title, answeredBy, settledAt, note, delivery, problem } = request
  if (state === 'open') return null
  return (
    <li className="flex flex-col gap-1 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <DecisionBadge state={state} />
        <span className="wrap-anywhere min-w-0 font-medium">{title}</span>
        <span className="ml-auto text-muted text-xs">
          {answeredBy && `${answeredBy} · `}
          {settledAt && <Time value={settledAt} />}
        </span>
      </div>
      {note && <q className="wrap-anywhere whitespace-pre-wrap text-muted">{note}</q>}
      {answeredBy && delivery && delivery !== 'delivered' && <p className="text-muted">{problem ?? t(delivery)}</p>}
      <Disclosure summary={<span className="font-normal text-muted">{t('details')}</span>} onToggle={setOpen}>
        {open && <Details runId={runId} request={request} />}
      </Disclosure>
    </li>
  )
}

function Details({ runId, request }: SettledProps): ReactNode {
  const t = useTranslations('approvals.past')
  const { data, error } = useRead('getRunRequest', { id: runId, requestId: request.id })
  if (!data) return error ? <p className="text-muted">{error.message || t('unread')}</p> : <Skeleton className="h-12" />
  const asked = data.kind === 'tool' ? data.arguments : data.kind === 'question' && data.call?.arguments
  return (
    <div className="flex flex-col gap-2">
      {data.kind === 'question' && !data.call && <p className="wrap-anywhere whitespace-pre-wrap">{data.question}</p>}
      {asked && <p className="text-muted text-xs">{t('asked')}</p>}
      {asked && <ArgumentList values={asked} />}
      {data.input && <p className="text-muted text-xs">{t(data.kind === 'tool' ? 'changed' : 'given')}</p>}
      {data.input && <ArgumentList values={data.input} />}
      {data.kind === 'form' && !data.input && <p className="text-muted">{data.preview}</p>}
    </div>
  )
}
