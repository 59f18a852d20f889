import { getTimeZone, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read, titled } from '@/app/read'
import { CalendarTable, NewCalendarButton } from '@/components/calendars/calendar-table'
import { PageHeader } from '@/components/ui/page-header'
import { Pager } from '@/components/ui/pager'
import { localDay } from '@/lib/cron/zone'

export const generateMetadata = titled('calendars.title')

export default async function CalendarsPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const t = await getTranslations()
  const { items, nextCursor } = await read(workspace, 'listCalendars', await filtersOf(searchParams, ['cursor']))
  return (
    <>
      <PageHeader
        title={t('calendars.title')}
        description={t('calendars.description')}
        actions={<NewCalendarButton />}
      />
      <CalendarTable calendars={items} today={localDay(new Date(), await getTimeZone())} />
      <Pager nextCursor={nextCursor} />
    </>
  )
}
