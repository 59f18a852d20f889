'use client'

import { pick } from 'es-toolkit'
import { useTranslations } from 'next-intl'
import { type ReactElement, type ReactNode, useState } from 'react'
import { perform } from '@/components/data/perform'
import { refuse } from '@/components/data/refuse'
import { useAction } from '@/components/data/use-action'
import { useWorkspace } from '@/components/data/use-workspace'
import { Checkbox, RadioGroup } from '@/components/ui/choice'
import { EditDialog } from '@/components/ui/edit-dialog'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Input, Textarea } from '@/components/ui/input'
import type { Result } from '@/lib/base/result'
import { daysToLines, namedDays } from '@/lib/subjects/calendars/days-text'
import type { CalendarView, NamedDay } from '@/lib/subjects/calendars/schemas'
import { HolidayFields } from './holiday-fields'
import { ImportFields } from './import-fields'

interface CalendarDialogProps {
  /** The one to edit; a new one when left out. */
  calendar?: CalendarView
  trigger: ReactElement
  onSaved?(calendar: CalendarView): void
}

interface Submission {
  form: FormData
  base?: Pick<CalendarView, 'name' | 'holidays' | 'days' | 'dayNames'>
}

export function CalendarDialog({ calendar, trigger, onSaved }: CalendarDialogProps): ReactNode {
  const t = useTranslations('calendars.dialog')
  const workspace = useWorkspace()

  async function store({ form, base }: Submission): Promise<Result<CalendarView>> {
    const isImport = form.get('source') === 'file'
    const given = textOf(form, isImport ? 'imported' : 'days')
    if (isImport && !given) return refuse('days', t('noneTicked'))
    const kept = base && form.has('keep') ? daysToLines(namedDays(base)) : []
    const [country, region] = [textOf(form, 'holidays.country'), textOf(form, 'holidays.region')]
    const fields = {
      name: textOf(form, 'name'),
      holidays: country ? { country, region: region || undefined } : null,
      days: given.trim() ? [given, ...kept] : [],
      // The text holds every name, so one that was taken out of it is gone.
      dayNames: {},
    }
    return calendar
      ? perform(workspace, 'updateCalendar', { id: calendar.id, ...fields, base })
      : perform(workspace, 'createCalendar', fields)
  }

  const save = useAction(store, {
    success: ({ days, holidays }) => t(holidays ? 'savedWithHolidays' : 'saved', { count: days.length }),
  })
  return (
    <EditDialog
      subject={calendar}
      title={t(calendar ? 'edit' : 'new')}
      description={calendar?.scheduleCount ? t('inUse', { count: calendar.scheduleCount }) : t('shared')}
      trigger={trigger}
      submitLabel={t(calendar ? 'save' : 'create')}
      action={save}
      toInput={(form, opened) => ({ form, base: opened && pick(opened, ['name', 'holidays', 'days', 'dayNames']) })}
      onDone={onSaved}
    >
      {(opened) => (
        <>
          <Field label={t('name')} name="name">
            <Input defaultValue={opened?.name} placeholder={t('namePlaceholder')} autoComplete="off" />
          </Field>
          <HolidayFields stored={opened?.holidays} />
          <DaysField stored={opened ? namedDays(opened) : []} />
        </>
      )}
    </EditDialog>
  )
}

function DaysField({ stored }: { stored: NamedDay[] }): ReactNode {
  const t = useTranslations('calendars.dialog')
  const [source, setSource] = useState<'typed' | 'file'>('typed')
  const [text, setText] = useState(() => daysToLines(stored).join('\n'))
  return (
    <>
      <RadioGroup<typeof source>
        label={t('source.label')}
        name="source"
        value={source}
        options={(['typed', 'file'] as const).map((value) => ({ value, label: t(`source.${value}`) }))}
        onChange={setSource}
      />
      {source === 'typed' ? (
        <Field label={t('dates')} name="days" hint={t('datesHint')}>
          <Textarea
            rows={5}
            spellCheck={false}
            className="font-mono"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </Field>
      ) : (
        <>
          <ImportFields />
          {stored.length > 0 && <Checkbox name="keep" label={t('keep', { count: stored.length })} defaultChecked />}
        </>
      )}
    </>
  )
}
