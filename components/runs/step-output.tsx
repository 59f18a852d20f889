'use client'

import { FileText } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRead } from '@/components/data/use-read'
import { Disclosure } from '@/components/ui/disclosure'
import { Markdown } from '@/components/ui/markdown'
import { Skeleton } from '@/components/ui/skeleton'
import type { OutputView } from '@/lib/subjects/runs/case-schemas'

interface StepOutputProps {
  runId: string
  output: OutputView
}

/** One thing that a step made. Its content is read when it is opened. */
export function StepOutput({ runId, output }: StepOutputProps): ReactNode {
  const t = useTranslations('steps.output')
  const [open, setOpen] = useState(false)
  const name = (
    <span className="wrap-anywhere flex min-w-0 items-center gap-1.5 font-normal">
      <FileText className="size-3.5 shrink-0 text-muted" />
      {output.title ?? output.id}
    </span>
  )
  if (output.state !== 'loaded') {
    return (
      <div className="flex flex-wrap items-baseline gap-x-3 py-0.5 pl-5">
        {name}
        <p className="wrap-anywhere text-muted text-xs">{output.message ?? t('loading')}</p>
      </div>
    )
  }
  return (
    <Disclosure summary={name} onToggle={setOpen}>
      <div className="flex flex-col gap-2 rounded-lg border p-3">
        {open && <Content key={output.version} runId={runId} output={output} />}
        {output.message && <p className="text-muted text-xs">{output.message}</p>}
      </div>
    </Disclosure>
  )
}

function Content({ runId, output }: StepOutputProps): ReactNode {
  const t = useTranslations('steps.output')
  const { data, error } = useRead('getRunOutput', { id: runId, key: output.key })
  // Markdown would drop the indents of YAML, and take the stars and underscores of any data for emphasis.
  const isProse = !output.mediaType || /markdown/i.test(output.mediaType)
  if (data && isProse) return <Markdown text={data.content} />
  if (data) return <pre className="wrap-anywhere whitespace-pre-wrap text-xs">{data.content}</pre>
  return error ? <p className="text-muted">{error.message || t('unread')}</p> : <Skeleton className="h-16" />
}
