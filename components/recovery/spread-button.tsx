'use client'

import { useQuery } from '@tanstack/react-query'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { perform } from '@/components/data/perform'
import { useOperation } from '@/components/data/use-operation'
import { useWorkspace } from '@/components/data/use-workspace'
import { useRoleLimits } from '@/components/frame/viewer'
import { Button } from '@/components/ui/button'
import { Confirm } from '@/components/ui/dialog'
import { Duration } from '@/components/ui/duration'
import { Field } from '@/components/ui/field'
import { Notice } from '@/components/ui/notice'
import { Select } from '@/components/ui/select'
import { Skeleton } from '@/components/ui/skeleton'
import { Time } from '@/components/ui/time'
import { SECOND } from '@/lib/base/time'
import type { InputOf } from '@/lib/server/runtime'
import type { SpreadResult } from '@/lib/workflows/execution/recovery/schemas'

const MINUTES = [5, 15, 30, 60]
const USUAL_SECONDS = 900

export type PileUp = Omit<InputOf<'spreadSchedules'>, 'spreadSeconds' | 'dryRun'>

export function SpreadButton({ pileUp }: { pileUp: PileUp }): ReactNode {
  const t = useTranslations('recovery.spread')
  // It keeps the pile-up that was clicked, though the timeline behind it is read again.
  const [opened, setOpened] = useState<PileUp | null>(null)
  const { whyNotWrite } = useRoleLimits()
  return (
    <>
      <Button size="sm" disabledReason={whyNotWrite} onClick={() => setOpened(pileUp)}>
        {t('open')}
      </Button>
      {opened && <SpreadDialog pileUp={opened} onClose={() => setOpened(null)} />}
    </>
  )
}

/** Says what will change, by a dry run of the same operation, and only then offers to do it. */
function SpreadDialog({ pileUp, onClose }: { pileUp: PileUp; onClose(): void }): ReactNode {
  const t = useTranslations('recovery.spread')
  const common = useTranslations('schedules.bulk')
  const workspace = useWorkspace()
  const [spreadSeconds, setSpreadSeconds] = useState(USUAL_SECONDS)
  const input = { ...pileUp, spreadSeconds }
  const { data: forecast, isError } = useQuery({
    queryKey: ['dry run', workspace, 'spread', input],
    queryFn: () => perform(workspace, 'spreadSchedules', { ...input, dryRun: true }),
    gcTime: 0,
    retry: false,
    networkMode: 'always',
  })
  const action = useOperation('spreadSchedules', { success: ({ changed }) => t('done', { count: changed }) })
  const count = forecast?.ok ? forecast.value.changed : 0
  const problem = isError ? common('noAnswer') : forecast?.ok === false && forecast.error.message
  return (
    <Confirm
      open
      onOpenChange={onClose}
      title={t('title')}
      description={t.rich('description', { time: () => <Time value={pileUp.at} format="weekday" /> })}
      submitLabel={t('submit', { count })}
      disabledReason={count > 0 ? null : problem || (forecast ? t('nothing') : common('checking'))}
      action={action}
      input={input}
    >
      <Field label={t('over')}>
        <Select
          value={spreadSeconds}
          onChange={setSpreadSeconds}
          options={MINUTES.map((count) => ({ value: count * 60, label: t('minutes', { count }) }))}
        />
      </Field>
      <div aria-live="polite">
        {problem && <Notice tone="danger">{problem}</Notice>}
        {forecast?.ok && <Forecast {...forecast.value} />}
        {!forecast && !problem && <Skeleton className="h-24" />}
      </div>
    </Confirm>
  )
}

function Forecast({ changed, schedules, busiestMinute, refused }: SpreadResult): ReactNode {
  const t = useTranslations('recovery.spread')
  return (
    <div className="flex flex-col gap-2 text-sm">
      <p className="font-medium">{t('will', { count: changed })}</p>
      {changed > 0 && (
        <>
          <p className="text-muted">{t('busiest', { count: busiestMinute })}</p>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: A list that scrolls must be in the keyboard's reach. */}
          <ul tabIndex={0} className="max-h-48 divide-y overflow-y-auto rounded-lg border *:px-3 *:py-1.5">
            {schedules.map(({ id, name, delaySeconds }) => (
              <li key={id} className="flex justify-between gap-3">
                <span className="truncate">{name}</span>
                <span className="shrink-0 text-muted">
                  {delaySeconds > 0
                    ? t.rich('delay', { delay: () => <Duration ms={delaySeconds * SECOND} /> })
                    : t('onTime')}
                </span>
              </li>
            ))}
            {changed > schedules.length && (
              <li className="text-muted">{t('others', { count: changed - schedules.length })}</li>
            )}
          </ul>
        </>
      )}
      {refused.map(({ message, count }) => (
        <Notice key={message} tone="warning" title={t('refused', { count })}>
          {message}
        </Notice>
      ))}
    </div>
  )
}
