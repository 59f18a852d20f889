import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { CARD_STYLE } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { withHiddenShown } from '@/components/ui/hidden-characters'
import { Markdown } from '@/components/ui/markdown'
import { Notice } from '@/components/ui/notice'
import { Time } from '@/components/ui/time'
import type { RequestView } from '@/lib/subjects/runs/requests/schemas'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { ArgumentList } from './argument-list'
import { FormAnswer } from './form-answer'
import { QuestionAnswer } from './question-answer'
import { KindBadge } from './request-kind'
import { ToolAnswer } from './tool-answer'

/** All that the run waits for, each with the means to answer it. */
export function OpenRequests({ run }: { run: RunDetail }): ReactNode {
  return run.requests.map((request) => <OpenRequest key={request.id} runId={run.id} request={request} />)
}

function OpenRequest({ runId, request }: { runId: string; request: RequestView }): ReactNode {
  const t = useTranslations('approvals.request')
  const { kind, title, expiresAt, escalated, problem, blocked } = request
  const context = kind !== 'form' && request.context
  return (
    <section aria-label={title} className={cn(CARD_STYLE, 'flex flex-col gap-3 border-warning/50 p-4')}>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <KindBadge kind={kind} />
        {escalated && <Badge tone="warning">{t('escalated')}</Badge>}
        <p className="ml-auto text-muted text-xs">
          {t.rich('expires', { time: () => <Time value={expiresAt} format="relative" /> })}
        </p>
      </div>
      <Subject request={request} />
      {context && (
        <div className="border-l-2 pl-3 text-sm">
          <p className="font-medium text-muted text-xs">{t('context')}</p>
          <Markdown text={context} />
        </div>
      )}
      {problem && <Notice tone="warning">{problem}</Notice>}
      {blocked.answer && <Notice tone="neutral">{blocked.answer}</Notice>}
      {kind === 'tool' && <ToolAnswer runId={runId} request={request} />}
      {kind === 'question' && <QuestionAnswer runId={runId} request={request} />}
      {kind === 'form' && <FormAnswer runId={runId} request={request} />}
    </section>
  )
}

function Subject({ request }: { request: RequestView }): ReactNode {
  const t = useTranslations('approvals')
  const heading = (text: string): ReactNode => (
    <h2 className="wrap-anywhere whitespace-pre-wrap font-semibold">{withHiddenShown(text)}</h2>
  )
  if (request.kind === 'form') return heading(request.title)
  if (request.kind === 'tool') {
    return (
      <div>
        {heading(request.tool)}
        <p className="wrap-anywhere line-clamp-3 text-muted text-sm">
          {[t('tool.server', { name: request.server }), request.description].filter(Boolean).join(' · ')}
        </p>
      </div>
    )
  }
  const { call, question } = request
  if (!call) return heading(question)
  return (
    <>
      {heading(t('question.cutOff', { tool: call.tool }))}
      <p className="text-muted text-sm">{t('question.cutOffText', { server: call.server })}</p>
      <ArgumentList values={call.arguments} />
    </>
  )
}
