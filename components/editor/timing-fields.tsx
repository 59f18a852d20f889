'use client'

import { union, xor } from 'es-toolkit'
import { Plus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useMemo } from 'react'
import { CalendarDialog } from '@/components/calendars/calendar-dialog'
import { useCalendars } from '@/components/calendars/use-calendars'
import { Button } from '@/components/ui/button'
import { Checkbox } from '@/components/ui/choice'
import { DateInput } from '@/components/ui/date-input'
import { Disclosure } from '@/components/ui/disclosure'
import { Field, FieldGroup } from '@/components/ui/field'
import { Select } from '@/components/ui/select'
import { zoneNames } from '@/lib/cron/zone'
import type { SchedulePreview } from '@/lib/subjects/schedules/preview-schemas'
import { ON_DAY_OFF } from '@/lib/timing/timing'
import type { DraftProps } from './draft'
import { KindFields, type KindFieldsProps, messageFor, SuggestionButton } from './kind-fields'
import { boundsOfKind } from './timing-draft'

export function TimingFields(props: KindFieldsProps & { preview?: SchedulePreview }): ReactNode {
  const { draft, change } = props
  const t = useTranslations('editor.timing')
  const bounds = boundsOfKind(draft.kind)
  return (
    <>
      <KindFields {...props} />
      <SuggestionButton {...props} />
      <ZoneField {...props} />
      <DaysOff draft={draft} change={change} />
      {bounds.length > 0 && (
        <Disclosure summary={t('bounds')} defaultOpen={Boolean(draft.startsAt || draft.endsAt) || undefined}>
          <div className="grid gap-x-3 gap-y-4 sm:grid-cols-2">
            {bounds.map((key) => (
              <Field key={key} label={t(key)} name={key} optional>
                <DateInput defaultValue={draft[key]} onChange={(day) => change({ [key]: day })} />
              </Field>
            ))}
          </div>
        </Disclosure>
      )}
    </>
  )
}

export function ZoneField({ change, zone, problem }: KindFieldsProps): ReactNode {
  const t = useTranslations('editor.timing')
  const zones = useMemo(
    () => union(zoneNames(), [zone]).map((value) => ({ value, label: value.replaceAll('_', ' ') })),
    [zone],
  )
  return (
    <Field label={t('zone')} name="timezone" error={messageFor('timezone', problem)}>
      <Select className="sm:max-w-80" options={zones} value={zone} onChange={(timezone) => change({ timezone })} />
    </Field>
  )
}

export function DaysOff({ draft, change }: DraftProps): ReactNode {
  const t = useTranslations('editor.timing')
  return (
    <>
      <Calendars draft={draft} change={change} />
      {draft.kind !== 'after' && (
        <Field label={t('onDayOff.label')} name="onDayOff" hint={t('onDayOff.hint', { choice: draft.onDayOff })}>
          <Select
            className="sm:max-w-80"
            value={draft.onDayOff}
            onChange={(onDayOff) => change({ onDayOff })}
            options={ON_DAY_OFF.map((value) => ({ value, label: t(`onDayOff.${value}`) }))}
          />
        </Field>
      )}
    </>
  )
}

function Calendars({ draft: { calendarIds }, change }: DraftProps): ReactNode {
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
