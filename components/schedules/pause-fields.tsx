'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { refuse } from '@/components/data/refuse'
import { DateInput } from '@/components/ui/date-input'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import { useReaderZone } from '@/components/ui/time'
import type { Result } from '@/lib/base/result'
import { currentZoneName, instantOf, offeredZone } from '@/lib/cron/zone'

interface Pause {
  note?: string
  until: string | null
  untilZone: string | null
}

/** `onEnd` hears each end as it is typed, and null while there is none. */
export function PauseFields({ onEnd }: { onEnd?(until: string | null): void }): ReactNode {
  const t = useTranslations('schedules.pause')
  const zone = currentZoneName(useReaderZone())
  const [wallTime, setWallTime] = useState('')

  function changeEnd(typed: string): void {
    setWallTime(typed)
    onEnd?.(instantOf(typed, zone).toJSON())
  }

  return (
    <>
      <Field label={t('note')} name="note" optional>
        <Input autoComplete="off" placeholder={t('notePlaceholder')} />
      </Field>
      <Field label={t('until')} name="until" optional hint={t('untilHint', { zone })}>
        <DateInput type="dateTime" className="sm:w-60" defaultValue="" onChange={changeEnd} />
      </Field>
      <input type="hidden" name="untilWallTime" value={wallTime} />
    </>
  )
}

/** Reads `PauseFields`. A half-typed end is refused, since taking it for none would pause for good. */
export function usePauseReader(): (form: FormData) => Result<Pause> {
  const t = useTranslations('schedules.pause')
  const zone = currentZoneName(useReaderZone())
  return (form) => {
    const wallTime = textOf(form, 'untilWallTime')
    const until = wallTime ? instantOf(wallTime, zone).toJSON() : null
    if (wallTime && !until) return refuse('until', t('untilIncomplete'))
    return { ok: true, value: { note: textOf(form, 'note').trim() || undefined, until, untilZone: offeredZone(zone) } }
  }
}
