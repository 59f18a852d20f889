'use client'

import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { RadioGroup } from '@/components/ui/choice'
import { Disclosure } from '@/components/ui/disclosure'
import { Field } from '@/components/ui/field'
import { formatDuration } from '@/components/ui/format-duration'
import { SECOND } from '@/lib/base/time'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import type { DraftProps } from './draft'
import { DurationInput, NumberInput } from './number-inputs'
import { RetryFields } from './retry-fields'

const USUAL_FAILURES = 3

interface PolicyFieldsProps extends DraftProps {
  agent: AgentView | null
  asksDuration: boolean
  comingSlots: string[]
}

export function PolicyFields({ draft, change, agent, asksDuration, comingSlots }: PolicyFieldsProps): ReactNode {
  const t = useTranslations('editor.policy')
  const locale = useLocale()
  const [customised] = useState(
    Boolean(draft.timeoutSeconds || draft.catchUpSeconds || draft.spreadSeconds || draft.missed !== 'latest'),
  )
  const usual = agent ? formatDuration(agent.timeoutSeconds * SECOND, locale) : 'none'
  const timeoutLabel = t(asksDuration ? 'duration' : 'timeout')
  const timeout = (
    <Field
      label={timeoutLabel}
      name="timeoutSeconds"
      hint={t(asksDuration ? 'durationHint' : 'timeoutHint', { usual })}
    >
      <DurationInput
        label={timeoutLabel}
        defaultValue={draft.timeoutSeconds}
        onChange={(timeoutSeconds) => change({ timeoutSeconds })}
      />
    </Field>
  )
  return (
    <>
      {asksDuration && timeout}
      {draft.kind !== 'after' && (
        <RadioGroup
          label={t('overlap.question')}
          name="overlap"
          value={draft.overlap}
          options={(['skip', 'wait'] as const).map((value) => ({ value, label: t(`overlap.${value}`) }))}
          onChange={(overlap) => change({ overlap })}
        />
      )}
      <RadioGroup
        label={t('failures.question')}
        value={draft.pauseAfterFailures === null ? 'keep' : 'pause'}
        options={(['keep', 'pause'] as const).map((value) => ({ value, label: t(`failures.${value}`) }))}
        onChange={(answer) => change({ pauseAfterFailures: answer === 'pause' ? USUAL_FAILURES : null })}
      />
      {draft.pauseAfterFailures !== null && (
        <Field label={t('failures.count')} name="pauseAfterFailures" className="-mt-2 ml-6.5">
          <NumberInput
            defaultValue={draft.pauseAfterFailures}
            onChange={(count) => change({ pauseAfterFailures: count ?? Number.NaN })}
          />
        </Field>
      )}
      <RetryFields {...{ draft, change, comingSlots }} />
      <Disclosure summary={t('more')} defaultOpen={customised}>
        <div className="flex flex-col gap-5">
          {draft.kind !== 'after' && (
            <RadioGroup
              label={t('missed.question')}
              name="missed"
              value={draft.missed}
              options={(['latest', 'none', 'all'] as const).map((value) => ({ value, label: t(`missed.${value}`) }))}
              onChange={(missed) => change({ missed })}
            />
          )}
          <Field label={t('catchUp')} name="catchUpSeconds" hint={t('catchUpHint')}>
            <DurationInput
              label={t('catchUp')}
              defaultValue={draft.catchUpSeconds}
              onChange={(catchUpSeconds) => change({ catchUpSeconds })}
            />
          </Field>
          {!asksDuration && timeout}
          <Field label={t('spread')} name="spreadSeconds" hint={t('spreadHint')}>
            <DurationInput
              label={t('spread')}
              defaultValue={draft.spreadSeconds}
              onChange={(seconds) => change({ spreadSeconds: seconds ?? 0 })}
            />
          </Field>
        </div>
      </Disclosure>
    </>
  )
}
