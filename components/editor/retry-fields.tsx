'use client'

import { windowed } from 'es-toolkit'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Checkbox } from '@/components/ui/choice'
import { Field } from '@/components/ui/field'
import { Notice } from '@/components/ui/notice'
import { SECOND } from '@/lib/base/time'
import type { DraftProps } from './draft'
import { DurationInput, NumberInput } from './number-inputs'

const USUAL_RETRY = { times: 2, afterSeconds: 300 }

export function RetryFields({
  draft: { retry },
  change,
  comingSlots,
}: DraftProps & { comingSlots: string[] }): ReactNode {
  const t = useTranslations('recovery.policy')
  const gapsMs = windowed(comingSlots.map(Date.parse), 2).map(([slot = 0, next = 0]) => next - slot)
  const neverFits = retry && gapsMs.length > 0 && retry.afterSeconds * SECOND >= Math.max(...gapsMs)
  return (
    <>
      <Checkbox
        label={t('label')}
        hint={t('hint')}
        checked={retry !== null}
        onChange={({ target }) => change({ retry: target.checked ? USUAL_RETRY : null })}
      />
      {retry && (
        <div className="-mt-2 ml-6.5 flex flex-wrap gap-4">
          <Field label={t('times')} name="retry.times">
            <NumberInput
              defaultValue={retry.times}
              onChange={(times) => change({ retry: { ...retry, times: times ?? Number.NaN } })}
            />
          </Field>
          <Field label={t('wait')} name="retry.afterSeconds">
            <DurationInput
              label={t('wait')}
              defaultValue={retry.afterSeconds}
              onChange={(seconds) => change({ retry: { ...retry, afterSeconds: seconds ?? Number.NaN } })}
            />
          </Field>
        </div>
      )}
      {neverFits && <Notice tone="warning">{t('neverFits')}</Notice>}
    </>
  )
}
