'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { CARD_STYLE } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Disclosure } from '@/components/ui/disclosure'
import { Notice } from '@/components/ui/notice'
import { RUN_LOOKS } from '@/components/ui/state-badge'
import type { RunDetail } from '@/lib/subjects/runs/schemas'

const LOOKS = {
  completed: RUN_LOOKS.succeeded,
  failed: RUN_LOOKS.failed,
  active: RUN_LOOKS.running,
  in_progress: RUN_LOOKS.running,
  awaiting: RUN_LOOKS.pending_approval,
  cancelled: RUN_LOOKS.cancelled,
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

/** What the agent says that it did: its cases and their steps. */
export function RunSteps({ cases, stepsDropped }: Pick<RunDetail, 'cases' | 'stepsDropped'>): ReactNode {
  const t = useTranslations('runs.run')
  return (
    <ul className={cn(CARD_STYLE, 'divide-y text-sm')}>
      {stepsDropped && (
        <li className="p-2">
          <Notice tone="neutral">{t('stepsDropped')}</Notice>
        </li>
      )}
      {cases.map(({ id, title, status, steps = [] }) => (
        <li key={id} className="px-4 py-2.5">
          <div className="flex items-start justify-between gap-3">
            <p className="min-w-0 font-medium">{title ?? id}</p>
            <StepStatus status={status} />
          </div>
          <ol className="mt-2 flex flex-col gap-2 border-l pl-3 empty:hidden">
            {steps.map((step) => (
              <li key={step.id} className="flex items-start justify-between gap-3">
                {step.detail ? (
                  <Disclosure
                    summary={<span className="min-w-0 font-normal">{step.title ?? step.id}</span>}
                    className="min-w-0 flex-1"
                  >
                    <pre className="wrap-anywhere whitespace-pre-wrap rounded-md bg-canvas p-2.5 text-xs">
                      {step.detail}
                    </pre>
                  </Disclosure>
                ) : (
                  <p className="min-w-0 py-0.5 pl-5">{step.title ?? step.id}</p>
                )}
                <StepStatus status={step.status} />
              </li>
            ))}
          </ol>
        </li>
      ))}
    </ul>
  )
}
