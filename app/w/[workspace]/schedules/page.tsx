import { CalendarClock, SearchX } from 'lucide-react'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read, titled, tryRead } from '@/app/read'
import { MY_RESUMABLE, MY_WITHDRAWN, SCHEDULE_FILTERS } from '@/components/schedules/filters'
import { NewScheduleButton } from '@/components/schedules/new-schedule-button'
import { ScheduleFilters } from '@/components/schedules/schedule-filters'
import { ScheduleList } from '@/components/schedules/schedule-list'
import { WithdrawnNotice } from '@/components/schedules/withdrawn-notice'
import { ButtonLink } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/empty-state'
import { PageHeader } from '@/components/ui/page-header'
import type { InputOf } from '@/lib/server/runtime'
import { UnlessNoAgent } from './unless-no-agent'

const PAGE_SIZE = 25

export const generateMetadata = titled('schedules.title')

export default async function SchedulesPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const t = await getTranslations('schedules')
  const filters = await filtersOf(searchParams, [...SCHEDULE_FILTERS, 'cursor'])
  const query = { ...filters, sort: 'trouble', limit: PAGE_SIZE } as InputOf<'listSchedules'>
  const [list, withdrawn] = await Promise.all([
    tryRead(workspace, 'listSchedules', query),
    read(workspace, 'listSchedules', { ...MY_WITHDRAWN, limit: 1 }),
  ])
  // The resumable schedules are among the withdrawn ones, and there are usually none.
  const resumable =
    withdrawn.total > 0 ? await read(workspace, 'listSchedules', { ...MY_RESUMABLE, limit: 1 }) : withdrawn
  const unfiltered = Object.keys(filters).length === 0
  const noMatch = (
    <EmptyState
      icon={<SearchX />}
      title={t('empty.noMatch.title')}
      action={<ButtonLink href={`/w/${workspace}/schedules`}>{t('empty.noMatch.action')}</ButtonLink>}
    >
      {list.ok ? t('empty.noMatch.text') : list.error.message}
    </EmptyState>
  )
  const firstSchedule = (
    <EmptyState
      icon={<CalendarClock />}
      title={t('empty.noSchedule.title')}
      action={<NewScheduleButton label={t('empty.noSchedule.action')} />}
    >
      {t('empty.noSchedule.text')}
    </EmptyState>
  )
  // The server renders an empty state even when it is not shown, so the agents are read only for an empty workspace.
  const hasNone = unfiltered && list.ok && list.value.total === 0
  const noSchedule = hasNone ? <UnlessNoAgent workspace={workspace}>{firstSchedule}</UnlessNoAgent> : firstSchedule
  return (
    <>
      <PageHeader title={t('title')} actions={<NewScheduleButton label={t('new')} />} />
      <WithdrawnNotice withdrawn={withdrawn} resumable={resumable} />
      {!hasNone && <ScheduleFilters />}
      {list.ok ? (
        <ScheduleList
          key={JSON.stringify(query)}
          query={query}
          initial={list.value}
          empty={unfiltered ? noSchedule : noMatch}
        />
      ) : (
        noMatch
      )}
    </>
  )
}
