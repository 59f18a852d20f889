'use client'

import { Sparkles, Wrench } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useState } from 'react'
import { useRead } from '@/components/data/use-read'
import { Button } from '@/components/ui/button'
import { CARD_STYLE, Section } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { CopyBlock } from '@/components/ui/copy-block'
import { Description, DescriptionList } from '@/components/ui/description-list'
import { Disclosure } from '@/components/ui/disclosure'
import { Duration } from '@/components/ui/duration'
import { Money } from '@/components/ui/money'
import { RunStateBadge } from '@/components/ui/state-badge'
import { Time } from '@/components/ui/time'
import type { Page } from '@/lib/base/paging'
import { SECOND } from '@/lib/base/time'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { isFinal } from '@/lib/subjects/runs/states'
import type { RunStepView } from '@/lib/subjects/runs/trace'
import { Tokens } from './figures'

const EVERY_MS = 2 * SECOND
const TOKEN_KINDS = ['inputTokens', 'cachedInputTokens', 'cacheWriteTokens', 'outputTokens'] as const

/** A built-in run's model calls and tool calls. */
export function RunTrace({ run, initial }: { run: RunDetail; initial?: Page<RunStepView> }): ReactNode {
  const t = useTranslations('runs.trace')
  // A page that was opened before the first step shows the trace later, when its empty list is out of date.
  const first = initial?.items.length ? initial : undefined
  return (
    <Section title={t('title')}>
      <ol className={cn(CARD_STYLE, 'divide-y text-sm')}>
        <Steps id={run.id} live={!isFinal(run.state) || run.stillRunning} initial={first} />
      </ol>
    </Section>
  )
}

interface StepsProps {
  id: string
  live: boolean
  cursor?: string
  initial?: Page<RunStepView>
}

/** One page of steps, followed on request by the next. Only the last page can still change. */
function Steps({ id, live, cursor, initial }: StepsProps): ReactNode {
  const t = useTranslations('runs.trace')
  const [more, setMore] = useState(false)
  const { data, refetch } = useRead('listRunSteps', { id, cursor }, { initial, everyMs: live && !more && EVERY_MS })
  // The last steps may be stored between the latest read and the run's end.
  useEffect(() => {
    if (!live) void refetch()
  }, [live, refetch])
  const next = data?.nextCursor
  return (
    <>
      {data?.items.map((step) => (
        <Step key={step.number} step={step} />
      ))}
      {next && more && <Steps id={id} live={live} cursor={next} />}
      {next && !more && (
        <li className="p-2">
          <Button variant="ghost" size="sm" onClick={() => setMore(true)}>
            {t('more')}
          </Button>
        </li>
      )}
    </>
  )
}

function Step({ step }: { step: RunStepView }): ReactNode {
  const t = useTranslations('runs.trace')
  const { kind, status, durationMs, outputTokens } = step
  const Icon = kind === 'model' ? Sparkles : Wrench
  const input = (step.inputTokens ?? 0) + (step.cachedInputTokens ?? 0) + (step.cacheWriteTokens ?? 0)
  const summary = (
    <span className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-1">
      <span className="flex min-w-0 items-center gap-1.5">
        <Icon role="img" aria-label={t(`kind.${kind}`)} className="size-3.5 shrink-0 text-muted" />
        <span className="wrap-anywhere">{step.tool ?? step.model}</span>
      </span>
      <span className="flex flex-wrap gap-x-3 font-normal text-muted">
        {durationMs !== null && <Duration ms={durationMs} />}
        {outputTokens !== null && <span>{t('tokens', { input, output: outputTokens })}</span>}
        {(outputTokens !== null || step.cost !== null) && <Money dollars={step.cost} />}
      </span>
      {status !== 'succeeded' && <RunStateBadge state={status} />}
    </span>
  )
  return (
    <li className="px-4 py-2">
      <Disclosure summary={summary}>
        <div className="flex flex-col gap-3 pb-2 pl-5">
          <StepFacts step={step} />
          <StepText label={t('arguments')} text={step.arguments} />
          <StepText label={t(status === 'failed' ? 'error' : 'answer')} text={step.answer} />
        </div>
      </Disclosure>
    </li>
  )
}

function StepFacts({ step }: { step: RunStepView }): ReactNode {
  const t = useTranslations('runs.trace')
  return (
    <DescriptionList>
      <Description term={t('started')}>
        <Time value={step.startedAt} seconds />
      </Description>
      {step.kind === 'model' && <Description term={t('provider')}>{step.provider ?? t('defaultProvider')}</Description>}
      {TOKEN_KINDS.filter((kind) => step[kind]).map((kind) => (
        <Description key={kind} term={t(kind)}>
          <Tokens value={step[kind]} />
        </Description>
      ))}
    </DescriptionList>
  )
}

function StepText({ label, text }: { label: string; text: string | null }): ReactNode {
  if (!text) return null
  return (
    <div className="flex flex-col gap-1">
      <p className="text-muted">{label}</p>
      <CopyBlock label={label} text={text} />
    </div>
  )
}
