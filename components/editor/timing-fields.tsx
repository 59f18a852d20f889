'use client'

import { union, xor } from 'es-toolkit'
import { Plus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useMemo } from 'react'
import { CalendarDialog } from '@/components/calendars/calendar-dialog'
import { useCalendars } from '@/components/calendars/use-calendars'
import { Button } from '@/components/ui/button'
import { Checkbox } from '@/components/ui/choice'
import { Combobox } from '@/components/ui/combobox'
import { DateInput } from '@/components/ui/date-input'
import { Disclosure } from '@/components/ui/disclosure'
import { Field, FieldGroup } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import type { ErrorBody } from '@/lib/base/errors'
import { zoneNames } from '@/lib/cron/zone'
import type { DraftProps } from './draft'
import { PresetFields } from './preset-fields'

interface TimingFieldsProps extends DraftProps {
  zone: string
  /** Why there is no preview. */
  problem?: ErrorBody
}

export function TimingFields({ draft, change, zone, problem }: TimingFieldsProps): ReactNode {
  const t = useTranslations('editor.timing')
  return (
    <>
      <PresetFields cron={draft.cron} onChange={(cron) => change({ cron })} />
      <div className="grid gap-x-3 gap-y-4 sm:grid-cols-2">
        <CronField draft={draft} change={change} problem={problem} />
        <ZoneField change={change} zone={zone} problem={problem} />
      </div>
      <DaysOff draft={draft} change={change} />
      <Disclosure summary={t('bounds')} defaultOpen={Boolean(draft.startsAt || draft.endsAt) || undefined}>
        <div className="grid gap-x-3 gap-y-4 sm:grid-cols-2">
          {(['startsAt', 'endsAt'] as const).map((key) => (
            <Field key={key} label={t(key)} name={key} optional>
              <DateInput defaultValue={draft[key]} onChange={(day) => change({ [key]: day })} />
            </Field>
          ))}
        </div>
      </Disclosure>
    </>
  )
}

function messageFor(field: string, problem: ErrorBody | undefined): string | null {
  return problem?.field === field ? problem.message : null
}

export function CronField({ draft, change, problem }: Omit<TimingFieldsProps, 'zone'>): ReactNode {
  const t = useTranslations('editor.timing')
  return (
    <Field label={t('cron')} name="cron" hint={t('cronHint')} error={messageFor('cron', problem)}>
      <Input
        className="font-mono"
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        value={draft.cron}
        onChange={(event) => change({ cron: event.target.value })}
      />
    </Field>
  )
}

export function ZoneField({ change, zone, problem }: Omit<TimingFieldsProps, 'draft'>): ReactNode {
  const t = useTranslations('editor.timing')
  const zones = useMemo(
    () => union(zoneNames(), [zone]).map((value) => ({ value, label: value.replaceAll('_', ' ') })),
    [zone],
  )
  return (
    <Field label={t('zone')} name="timezone" error={messageFor('timezone', problem)}>
      <Combobox options={zones} value={zone} onChange={(timezone) => change({ timezone })} />
    </Field>
  )
}

export function DaysOff({ draft: { calendarIds }, change }: DraftProps): ReactNode {
  const t = useTranslations('editor.timing')
  const calendars = useCalendars()
  return (
    <FieldGroup label={t('daysOff')} name="calendarIds">
      <div className="grid max-h-48 gap-x-6 gap-y-2 overflow-y-auto p-0.5 empty:hidden sm:grid-cols-2">
        {calendars.map(({ id, name }) => (
          <Checkbox
            key={id}
            label={name}
            checked={calendarIds.includes(id)}
            onChange={() => change({ calendarIds: xor(calendarIds, [id]) })}
          />
        ))}
      </div>
      <CalendarDialog
        trigger={
          <Button size="sm" icon={<Plus />} className="self-start">
            {t('newCalendar')}
          </Button>
        }
        onSaved={({ id }) => change({ calendarIds: [...calendarIds, id] })}
      />
    </FieldGroup>
  )
}
