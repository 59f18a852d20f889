'use client'

import { sum } from 'es-toolkit'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Checkbox } from '@/components/ui/choice'
import { Money } from '@/components/ui/money'
import { Notice } from '@/components/ui/notice'
import { RunStateBadge } from '@/components/ui/state-badge'
import { Time } from '@/components/ui/time'
import type { BackfillPreview } from '@/lib/workflows/execution/recovery/schemas'

type Slot = BackfillPreview['slots'][number]

export function keyOfSlot({ scheduleId, slot }: Slot): string {
  return `${scheduleId} ${slot}`
}

interface SlotPickerProps {
  preview: BackfillPreview
  ticked: Slot[]
  unticked: Set<string>
  /** Whether each slot says whose it is. */
  named: boolean
  onChange(unticked: Set<string>): void
}

export function SlotPicker({ preview, ticked, unticked, named, onChange }: SlotPickerProps): ReactNode {
  const t = useTranslations('recovery.backfill')
  const reasons = useTranslations('reasons.label')
  const { slots, more, limit, underWay, refused } = preview

  function toggle(key: string): void {
    const next = new Set(unticked)
    if (!next.delete(key)) next.add(key)
    onChange(next)
  }

  return (
    <div className="flex flex-col gap-3 text-sm">
      {slots.length > 0 && (
        <div className="rounded-lg border">
          <div className="border-b px-3 py-2">
            <Checkbox
              label={t('all')}
              checked={ticked.length === slots.length}
              onChange={({ target }) => onChange(new Set(target.checked ? [] : slots.map(keyOfSlot)))}
            />
          </div>
          <ul aria-label={t('slots')} className="max-h-56 divide-y overflow-y-auto">
            {slots.map((slot) => (
              <li key={keyOfSlot(slot)} className="flex items-center justify-between gap-3 px-3 py-1.5">
                <Checkbox
                  label={
                    <>
                      <Time value={slot.slot} zone={slot.timezone} className="whitespace-normal" />
                      {named && <span className="wrap-anywhere block text-muted text-xs">{slot.scheduleName}</span>}
                    </>
                  }
                  checked={!unticked.has(keyOfSlot(slot))}
                  onChange={() => toggle(keyOfSlot(slot))}
                />
                <span className="flex shrink-0 items-center gap-2 text-muted text-xs">
                  {slot.reason && <span className="max-sm:hidden">{reasons(slot.reason)}</span>}
                  {slot.state ? <RunStateBadge state={slot.state} /> : t('noRun')}
                </span>
              </li>
            ))}
          </ul>
        </div>
      )}
      <div aria-live="polite" className="flex flex-col gap-1">
        <p className="font-medium">{slots.length > 0 ? t('jobs', { count: ticked.length }) : t('none')}</p>
        {ticked.length > 0 && <Cost slots={ticked} />}
        {underWay > 0 && <p className="text-muted">{t('underWay', { count: underWay })}</p>}
      </div>
      {more && <Notice>{t('more', { most: limit })}</Notice>}
      {refused.map(({ message, count }) => (
        <Notice key={message} tone="warning" title={t('refused', { count })}>
          {message}
        </Notice>
      ))}
    </div>
  )
}

function Cost({ slots }: { slots: Slot[] }): ReactNode {
  const t = useTranslations('recovery.backfill')
  const costs = slots.flatMap(({ cost }) => cost ?? [])
  if (costs.length === 0) return <p className="text-muted">{t('noCost')}</p>
  return (
    <p className="text-muted">
      {t.rich('cost', { cost: () => <Money dollars={sum(costs)} /> })}{' '}
      {costs.length < slots.length && t('unpriced', { count: slots.length - costs.length })}
    </p>
  )
}
