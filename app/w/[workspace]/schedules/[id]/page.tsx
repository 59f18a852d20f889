import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read } from '@/app/read'
import { SchedulePage } from '@/components/schedules/schedule-page'

const CHARTED_RUNS = 50
const LISTED_CHANGES = 10

export async function generateMetadata({ params }: PageProps<'id'>): Promise<Metadata> {
  const { workspace, id } = await params
  return { title: (await read(workspace, 'getSchedule', { id })).name }
}

export default async function Page({ params, searchParams }: PageProps<'id'>): Promise<ReactNode> {
  const { workspace, id } = await params
  const schedule = await read(workspace, 'getSchedule', { id })
  const runsQuery = { scheduleId: schedule.id, limit: CHARTED_RUNS }
  const changesQuery = { subjectId: schedule.id, limit: LISTED_CHANGES, ...(await filtersOf(searchParams, ['cursor'])) }
  const [runs, changes] = await Promise.all([
    read(workspace, 'listRuns', runsQuery),
    read(workspace, 'listAudit', changesQuery),
  ])
  return <SchedulePage {...{ schedule, runsQuery, runs, changes }} />
}
