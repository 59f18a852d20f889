'use client'

import { sortBy } from 'es-toolkit'
import { CalendarOff, Pencil, Plus, Trash2 } from 'lucide-react'
import { useFormatter, useLocale, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useRoleLimits } from '@/components/frame/viewer'
import { Button } from '@/components/ui/button'
import { Confirm, Dialog } from '@/components/ui/dialog'
import { EmptyState } from '@/components/ui/empty-state'
import { type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import { namedDays } from '@/lib/subjects/calendars/days-text'
import type { CalendarView } from '@/lib/subjects/calendars/schemas'
import { CalendarDialog } from './calendar-dialog'
import { DayList, HolidayCredit } from './day-list'

export function NewCalendarButton(): ReactNode {
  const t = useTranslations('calendars')
  const whyNot = useRoleLimits().whyNotWrite
  return (
    <CalendarDialog
      trigger={
        <Button variant="primary" icon={<Plus />} disabledReason={whyNot}>
          {t('dialog.new')}
        </Button>
      }
    />
  )
}

export function CalendarTable({ calendars, today }: { calendars: CalendarView[]; today: string }): ReactNode {
  const t = useTranslations('calendars')
  const columns: Column<CalendarView>[] = [
    {
      header: t('columns.name'),
      cell: ({ name }) => (
        <span title={name} className="font-medium">
          {name}
        </span>
      ),
    },
    { header: t('columns.days'), width: 'w-44', cell: (calendar) => <Days calendar={calendar} /> },
    { header: t('columns.next'), width: 'w-52', cell: (calendar) => <NextDay calendar={calendar} today={today} /> },
    { header: t('columns.usedBy'), width: 'w-32', cell: ({ scheduleCount: count }) => t('usedBy', { count }) },
    {
      header: t('columns.changed'),
      width: 'w-40',
      hideBelow: 'lg',
      cell: ({ updatedAt }) => <Time value={updatedAt} />,
    },
    { header: t('columns.actions'), width: 'w-22', control: true, cell: (calendar) => <Actions calendar={calendar} /> },
  ]
  return (
    <Table
      label={t('title')}
      columns={columns}
      rows={calendars}
      rowKey={({ id }) => id}
      empty={
        <EmptyState icon={<CalendarOff />} title={t('empty.title')}>
          {t('empty.text')}
        </EmptyState>
      }
    />
  )
}

function NextDay({ calendar, today }: { calendar: CalendarView; today: string }): ReactNode {
  const t = useTranslations('calendars')
  const format = useFormatter()
  const sayDay = (day: string): string => format.dateTime(new Date(day), { dateStyle: 'medium', timeZone: 'UTC' })
  const coming = [namedDays(calendar), calendar.holidayDays].flatMap(
    (days) => days.find(({ date }) => date >= today) ?? [],
  )
  const [next] = sortBy(coming, ['date'])
  if (!next) return <span className="text-warning">{t('noneLeft')}</span>
  const last = calendar.runsOut && calendar.days.at(-1)
  return (
    <span title={next.name}>
      {sayDay(next.date)} <span className="text-muted">{next.name}</span>
      {last && <span className="block text-warning text-xs">{t('runsOut', { day: sayDay(last) })}</span>}
    </span>
  )
}

function Days({ calendar }: { calendar: CalendarView }): ReactNode {
  const t = useTranslations('calendars')
  const locale = useLocale()
  const { name, days, holidays, holidayDays } = calendar
  const country = holidays && new Intl.DisplayNames(locale, { type: 'region' }).of(holidays.country)
  const place = holidays?.region ? `${country} (${holidays.region})` : country
  const summary = [place, days.length > 0 && t('dayCount', { count: days.length })].filter(Boolean).join(' + ')
  return (
    <Dialog
      title={name}
      description={summary}
      trigger={
        <button
          type="button"
          className="max-w-full truncate py-0.5 text-accent underline decoration-accent/40 underline-offset-2"
          // The server and the browser may spell a country differently.
          suppressHydrationWarning
        >
          {summary}
        </button>
      }
    >
      <div className="flex flex-col gap-3">
        {holidays && days.length > 0 && <h3 className="font-medium text-sm">{t('listed')}</h3>}
        {days.length > 0 && <DayList days={namedDays(calendar)} />}
        {holidays && (
          <>
            <h3 className="font-medium text-sm">{t('holidays.coming')}</h3>
            <DayList days={holidayDays} />
            <HolidayCredit />
          </>
        )}
      </div>
    </Dialog>
  )
}

function Actions({ calendar }: { calendar: CalendarView }): ReactNode {
  const t = useTranslations('calendars')
  const { id, name, blocked } = calendar
  const remove = useOperation('deleteCalendar', { success: t('delete.done') })
  return (
    <div className="flex justify-end gap-1">
      <CalendarDialog
        calendar={calendar}
        trigger={
          <Button
            variant="ghost"
            size="sm"
            icon={<Pencil />}
            aria-label={t('edit', { name })}
            disabledReason={blocked.edit}
          />
        }
      />
      <Confirm
        title={t('delete.title', { name })}
        description={t('delete.text')}
        trigger={
          <Button
            variant="ghost"
            size="sm"
            icon={<Trash2 />}
            aria-label={t('delete.label', { name })}
            disabledReason={blocked.delete}
          />
        }
        submitLabel={t('delete.submit')}
        danger
        action={remove}
        input={{ id }}
      />
    </div>
  )
}
