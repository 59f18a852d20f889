import { pick } from 'es-toolkit'
import { getTimeZone, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled, tryRead } from '@/app/read'
import { BackfillButton } from '@/components/recovery/backfill-button'
import { BackfillNotices } from '@/components/recovery/backfill-notices'
import { RefusedFilter } from '@/components/runs/refused-filter'
import { TimelineBoard } from '@/components/timeline/timeline-board'
import { PageHeader } from '@/components/ui/page-header'
import { later } from '@/lib/base/time'
import type { InputOf } from '@/lib/server/runtime'

export const generateMetadata = titled('timeline.title')

export default async function TimelinePage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const t = await getTranslations('timeline')
  const filters = await filtersOf(searchParams, ['search', 'agent', 'missionId', 'span', 'day', 'at', 'cursor'])
  const input = { ...(filters as InputOf<'getTimeline'>), timezone: await getTimeZone() }
  const timeline = await tryRead(workspace, 'getTimeline', input)
  return (
    <>
      <PageHeader
        title={t('title')}
        description={t('description')}
        actions={
          timeline.ok && (
            <BackfillButton
              {...pick(input, ['search', 'agent', 'missionId'])}
              from={timeline.value.from}
              to={later(new Date(timeline.value.to), -1).toISOString()}
            />
          )
        }
      />
      <BackfillNotices />
      {timeline.ok ? (
        <TimelineBoard input={input} initial={timeline.value} />
      ) : (
        <RefusedFilter message={timeline.error.message} href={`/w/${workspace}/timeline`} />
      )}
    </>
  )
}
