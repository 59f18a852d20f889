'use client'

import { RotateCw } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useRead } from '@/components/data/use-read'
import { useRoleLimits } from '@/components/frame/viewer'
import { Button } from '@/components/ui/button'
import { RadioGroup } from '@/components/ui/choice'
import { DateInput } from '@/components/ui/date-input'
import { Confirm } from '@/components/ui/dialog'
import { Field } from '@/components/ui/field'
import { Notice } from '@/components/ui/notice'
import { useNow } from '@/components/ui/now'
import { Skeleton } from '@/components/ui/skeleton'
import { useReaderZone } from '@/components/ui/time'
import { DAY, later, MINUTE } from '@/lib/base/time'
import { instantOf, localDay } from '@/lib/cron/zone'
import type { InputOf } from '@/lib/server/runtime'
import { keyOfSlot, SlotPicker } from './slot-picker'

const INCLUDES = ['failed', 'all'] as const
const USUAL_DAYS_BACK = 6
const WHOLE_DAY = /^(19[7-9]|2[01]\d)\d-\d\d-\d\d$/

/** The schedules to look at, and the instants whose days the dialog starts from. */
type Scope = Partial<Omit<InputOf<'previewBackfill'>, 'include'>>

export function BackfillButton({ size, ...scope }: Scope & { size?: 'sm' }): ReactNode {
  const t = useTranslations('recovery.backfill')
  const [open, setOpen] = useState(false)
  const { whyNotWrite } = useRoleLimits()
  return (
    <>
      <Button size={size} icon={<RotateCw />} disabledReason={whyNotWrite} onClick={() => setOpen(true)}>
        {t('open')}
      </Button>
      {open && <BackfillDialog {...scope} onClose={() => setOpen(false)} />}
    </>
  )
}

/** Sends the very slots that it shows as ticked, so that what runs is what was counted and priced. */
function BackfillDialog({ from, to, onClose, ...schedules }: Scope & { onClose(): void }): ReactNode {
  const t = useTranslations('recovery.backfill')
  const common = useTranslations('schedules.bulk')
  const zone = useReaderZone()
  const now = useNow()
  const [days, setDays] = useState(() => {
    const last = to ? new Date(to) : now
    return {
      from: localDay(from ? new Date(from) : later(last, -USUAL_DAYS_BACK * DAY), zone),
      to: localDay(last, zone),
    }
  })
  const [include, setInclude] = useState<(typeof INCLUDES)[number]>('failed')
  const [unticked, setUnticked] = useState(new Set<string>())

  const isWhole = WHOLE_DAY.test(days.from) && WHOLE_DAY.test(days.to)
  const range = isWhole
    ? {
        from: instantOf(`${days.from}T00:00`, zone).toISOString(),
        to: later(instantOf(`${days.to}T23:59`, zone), MINUTE - 1).toISOString(),
      }
    : { from: '', to: '' }
  const { data, error, isPlaceholderData } = useRead(
    'previewBackfill',
    { ...schedules, ...range, include },
    { enabled: isWhole },
  )
  const problem = isWhole ? error && (error.message || common('noAnswer')) : t('noDates')
  const preview = problem || isPlaceholderData ? undefined : data
  const ticked = preview?.slots.filter((slot) => !unticked.has(keyOfSlot(slot))) ?? []

  const action = useOperation('createBackfill', { success: ({ jobs }) => t('done', { count: jobs }) })
  const whyNone = preview ? t(preview.jobs > 0 ? 'noneTicked' : 'none') : problem || common('checking')
  return (
    <Confirm
      open
      wide
      onOpenChange={onClose}
      title={t('open')}
      description={t('description')}
      submitLabel={t('submit', { count: ticked.length })}
      disabledReason={ticked.length > 0 ? null : whyNone}
      action={action}
      input={{ include, slots: ticked.map(({ scheduleId, slot }) => ({ scheduleId, slot })) }}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        {(['from', 'to'] as const).map((name) => (
          <Field key={name} label={t(name)} hint={name === 'from' && t('zone', { zone })}>
            <DateInput defaultValue={days[name]} onChange={(day) => setDays({ ...days, [name]: day })} />
          </Field>
        ))}
      </div>
      {schedules.scheduleId && (
        <RadioGroup<typeof include>
          label={t('include.label')}
          options={INCLUDES.map((value) => ({ value, label: t(`include.${value}`) }))}
          value={include}
          onChange={setInclude}
        />
      )}
      {problem && <Notice tone="warning">{problem}</Notice>}
      {!problem && !preview && <Skeleton className="h-24" />}
      {preview && (
        <SlotPicker {...{ preview, ticked, unticked }} named={!schedules.scheduleId} onChange={setUnticked} />
      )}
    </Confirm>
  )
}
