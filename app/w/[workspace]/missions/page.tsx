import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read, titled } from '@/app/read'
import { MissionList } from '@/components/missions/mission-list'
import { isReadOnly } from '@/lib/base/read-only'
import type { InputOf } from '@/lib/server/runtime'

export const generateMetadata = titled('ui.nav.missions')

export default async function MissionsPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const filters = await filtersOf(searchParams, ['search', 'mine', 'state', 'cursor'])
  const missions = await read(workspace, 'listMissions', filters as InputOf<'listMissions'>)
  // The filters are the way to the archived missions, so they stay even when no other mission is left.
  const hasAny =
    missions.items.length > 0 || (await read(workspace, 'listMissions', { state: 'all', limit: 1 })).items.length > 0
  const { role } = await read(workspace, 'getMe', {})
  const t = await getTranslations('errors')
  return <MissionList missions={missions} hasAny={hasAny} whyNotCreate={isReadOnly(role) ? t('readOnly') : null} />
}
