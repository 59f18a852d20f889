'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { PriceOffer } from '@/components/caps/price-offer'
import { useWorkspace } from '@/components/data/use-workspace'
import { Card } from '@/components/ui/card'
import { Description, DescriptionList } from '@/components/ui/description-list'
import { Duration } from '@/components/ui/duration'
import { TextLink } from '@/components/ui/link'
import { Time } from '@/components/ui/time'
import { SECOND } from '@/lib/base/time'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { Origin, RunCost, RunDuration, Tokens } from './figures'
import { NextTry } from './next-try'
import { useRunLink } from './run-link'

export function RunFacts({ run }: { run: RunDetail }): ReactNode {
  const t = useTranslations('runs')
  const base = `/w/${useWorkspace()}`
  const linkTo = useRunLink()
  const tries = useTranslations('recovery.try')
  const slot = run.scheduledFor ?? run.repeatedSlot
  const firstSentAt = run.attempts[0]?.at ?? run.startedAt
  const notReported = <span className="text-muted">{t('totals.notReported')}</span>
  return (
    <Card className="flex flex-col gap-3">
      <DescriptionList>
        {run.scheduleName && (
          <Description term={t('run.schedule')}>
            {run.scheduleDeleted ? (
              t('run.deleted', { name: run.scheduleName })
            ) : (
              <TextLink href={`${base}/schedules/${run.scheduleId}`}>{run.scheduleName}</TextLink>
            )}
          </Description>
        )}
        <Description term={t('run.agent')}>
          <TextLink href={`${base}/agents/${encodeURIComponent(run.agent)}`}>{run.agentDisplayName}</TextLink>
        </Description>
        {run.model && (
          <Description term={t('run.model')}>{[run.model, run.provider].filter(Boolean).join(' · ')}</Description>
        )}
        {run.promptVersion && <Description term={t('run.promptVersion')}>{run.promptVersion}</Description>}
        <Description term={t('run.mission')}>
          <TextLink href={`${base}/missions/${run.missionId}`}>{run.missionName}</TextLink>
        </Description>
        <Description term={t('run.origin')}>
          <Origin run={run} />
        </Description>
        {run.retryOfId && (
          <Description term={t('run.retryOf')}>
            <TextLink {...linkTo(run.retryOfId)}>{t('run.earlierRun')}</TextLink>
          </Description>
        )}
        {run.nextTry && (
          <Description term={tries('next')}>
            <NextTry run={run} />
          </Description>
        )}
        {slot && (
          <Description term={t('run.slot')}>
            <Time value={slot} zone={run.timezone ?? undefined} className="whitespace-normal" />
          </Description>
        )}
        {firstSentAt && (
          <Description term={t('run.lateness')}>
            <Duration ms={Math.max(0, Date.parse(firstSentAt) - Date.parse(run.dueAt))} />
          </Description>
        )}
        {run.startedAt && (
          <>
            <Description term={t('table.duration')}>
              <RunDuration run={run} />
            </Description>
            {run.timeoutSeconds && (
              <Description term={t('run.timeout')}>
                <Duration ms={run.timeoutSeconds * SECOND} />
              </Description>
            )}
            <Description term={t('totals.tokens')}>
              {run.tokens === null ? notReported : <Tokens value={run.tokens} />}
            </Description>
            <Description term={t('totals.cost')}>
              <RunCost run={run} />
            </Description>
          </>
        )}
        {run.jobId && (
          <Description term={t('run.jobId')}>
            <code className="select-all text-xs">{run.jobId}</code>
          </Description>
        )}
      </DescriptionList>
      {run.model && run.unpricedTokens > 0 && <PriceOffer provider={run.provider} model={run.model} />}
    </Card>
  )
}
