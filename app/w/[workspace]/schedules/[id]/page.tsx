import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read } from '@/app/read'
import type { ResultsProps } from '@/components/schedules/latest-result'
import { SchedulePage } from '@/components/schedules/schedule-page'

const CHARTED_RUNS = 50
const COMPARED_RESULTS = 50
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
  const [runs, results, changes, month] = await Promise.all([
    read(workspace, 'listRuns', runsQuery),
    readResults(workspace, schedule.id),
    read(workspace, 'listAudit', changesQuery),
    read(workspace, 'getMonthSpending', { scheduleId: schedule.id }),
  ])
  return <SchedulePage {...{ schedule, runsQuery, runs, results, changes, month }} />
}

async function readResults(workspace: string, id: string): Promise<ResultsProps> {
  const query = { id, limit: COMPARED_RESULTS }
  const results = await read(workspace, 'listResults', query)
  const [latest] = results.items
  return { query, results, latestRun: latest && (await read(workspace, 'getRun', { id: latest.runId })) }
}
