'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Badge } from '@/components/ui/badge'
import { CARD_STYLE } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Description, DescriptionList } from '@/components/ui/description-list'
import { Disclosure } from '@/components/ui/disclosure'
import { Markdown } from '@/components/ui/markdown'
import { Money } from '@/components/ui/money'
import { Notice } from '@/components/ui/notice'
import { RUN_LOOKS } from '@/components/ui/state-badge'
import { Value } from '@/components/ui/value-list'
import type { JsonObject } from '@/lib/base/schemas'
import type { StepView } from '@/lib/subjects/runs/case-schemas'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { StepOutput } from './step-output'

const LOOKS = {
  completed: RUN_LOOKS.succeeded,
  failed: RUN_LOOKS.failed,
  active: RUN_LOOKS.running,
  in_progress: RUN_LOOKS.running,
  awaiting: RUN_LOOKS.pending_approval,
  cancelled: RUN_LOOKS.cancelled,
  unknown: { ...RUN_LOOKS.unknown, tone: 'neutral' as const },
}

/** An agent may use any word, and one that Studio does not know is shown as it came. */
function StepStatus({ status }: { status?: string }): ReactNode {
  const t = useTranslations('runs.run.stepStatus')
  const known = (Object.keys(LOOKS) as (keyof typeof LOOKS)[]).find((word) => word === status?.toLowerCase())
  if (!known) return status && <Badge className="max-w-32">{status}</Badge>
  const { tone, Icon } = LOOKS[known]
  return (
    <Badge tone={tone} icon={<Icon />}>
      {t(known)}
    </Badge>
  )
}

/** What the agent says that it did: its cases, their steps, and what those made. */
export function RunSteps({ run }: { run: Pick<RunDetail, 'id' | 'cases' | 'stepsDropped'> }): ReactNode {
  const t = useTranslations()
  return (
    <ul className={cn(CARD_STYLE, 'divide-y text-sm')}>
      {run.stepsDropped && (
        <li className="p-2">
          <Notice tone="neutral">{t('runs.run.stepsDropped')}</Notice>
        </li>
      )}
      {run.cases.map(({ id, title, status, metadata, metadataDropped, steps = [] }) => (
        <li key={id} className="flex flex-col gap-2 px-4 py-2.5">
          <div className="flex items-start justify-between gap-3">
            <p className="min-w-0 font-medium">{title ?? id}</p>
            <StepStatus status={status} />
          </div>
          <ol className="flex flex-col gap-2 border-l pl-3 empty:hidden">
            {steps.map((step) => (
              <Step key={step.id} runId={run.id} step={step} />
            ))}
          </ol>
          {metadata && <Metadata metadata={metadata} />}
          {metadataDropped && <p className="text-muted text-xs">{t('steps.metadataDropped')}</p>}
        </li>
      ))}
    </ul>
  )
}

function Step({ runId, step }: { runId: string; step: StepView }): ReactNode {
  const t = useTranslations('steps')
  const { id, title = id, status, detail, cost, formMissing, outputs = [] } = step
  return (
    <li>
      <div className="flex items-start gap-3">
        {detail ? (
          <Disclosure summary={<span className="min-w-0 font-normal">{title}</span>} className="min-w-0 flex-1">
            <pre className="wrap-anywhere whitespace-pre-wrap rounded-md bg-canvas p-2.5 text-xs">{detail}</pre>
          </Disclosure>
        ) : (
          <p className="min-w-0 flex-1 py-0.5 pl-5">{title}</p>
        )}
        {cost !== undefined && (
          <span className="py-0.5 text-muted">
            <Money dollars={cost} />
          </span>
        )}
        <StepStatus status={status} />
      </div>
      <div className="mt-1 flex flex-col gap-1 pl-5 empty:hidden">
        {formMissing && <p className="text-muted text-xs">{t('formMissing')}</p>}
        {outputs.map((output) => (
          <StepOutput key={output.key} runId={runId} output={output} />
        ))}
      </div>
    </li>
  )
}

function Metadata({ metadata }: { metadata: JsonObject }): ReactNode {
  const t = useTranslations('steps')
  const [open, setOpen] = useState(false)
  return (
    <Disclosure summary={<span className="font-normal text-muted">{t('metadata')}</span>} onToggle={setOpen}>
      {open && (
        <DescriptionList>
          {Object.entries(metadata).map(([name, value]) => (
            <Description key={name} term={name}>
              {typeof value === 'string' ? <Markdown text={value} /> : <Value value={value} />}
            </Description>
          ))}
        </DescriptionList>
      )}
    </Disclosure>
  )
}
