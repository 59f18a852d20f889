import { Plus } from 'lucide-react'
import type { Metadata } from 'next'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type PageProps, read } from '@/app/read'
import { CapSection } from '@/components/caps/cap-section'
import { ArchivedNotice, ArchiveOrRestore } from '@/components/missions/archive'
import { briefListOf } from '@/components/missions/brief-list'
import { BriefSchedules } from '@/components/missions/brief-schedules'
import { FollowMission } from '@/components/missions/follow-mission'
import { EditMission } from '@/components/missions/mission-forms'
import { Owners } from '@/components/missions/owners'
import { Secrets } from '@/components/missions/secrets'
import { Badge } from '@/components/ui/badge'
import { ButtonLink } from '@/components/ui/button'
import { PageHeader } from '@/components/ui/page-header'
import { SpendingSection } from '@/components/usage/spending-section'

export async function generateMetadata({ params }: PageProps<'id'>): Promise<Metadata> {
  const { workspace, id } = await params
  return { title: (await read(workspace, 'getMission', { id })).name }
}

export default async function MissionPage({ params }: PageProps<'id'>): Promise<ReactNode> {
  const { workspace, id } = await params
  const mission = await read(workspace, 'getMission', { id })
  const of = { missionId: mission.id }
  const [schedules, month, caps, secrets] = await Promise.all([
    read(workspace, 'listSchedules', briefListOf(of)),
    read(workspace, 'getMonthSpending', of),
    read(workspace, 'getCaps', of),
    read(workspace, 'listSecrets', { id }),
  ])
  const t = await getTranslations()
  return (
    <>
      <PageHeader
        title={mission.name}
        breadcrumbs={[{ href: `/w/${workspace}/missions`, label: t('ui.nav.missions') }]}
        badges={mission.archived && <Badge>{t('missions.archive.badge')}</Badge>}
        description={mission.description}
        actions={
          <>
            <EditMission mission={mission} />
            <ArchiveOrRestore mission={mission} />
            <ButtonLink
              variant="primary"
              icon={<Plus />}
              href={`/w/${workspace}/schedules/new?mission=${mission.id}`}
              disabledReason={mission.blocked.schedule}
            >
              {t('missions.schedules.new')}
            </ButtonLink>
          </>
        }
      />
      <FollowMission mission={mission} />
      <ArchivedNotice archived={mission.archived} />
      <SpendingSection of={of} initial={month} usageQuery={{ ...of, by: 'schedule' }} />
      <div className="grid items-start gap-6 xl:grid-cols-[minmax(0,1fr)_24rem]">
        <BriefSchedules of={of} initial={schedules} />
        <div className="flex flex-col gap-6">
          <Owners mission={mission} />
          <Secrets missionId={mission.id} list={secrets} />
          <CapSection {...of} initial={caps} />
        </div>
      </div>
    </>
  )
}
