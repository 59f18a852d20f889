'use client'

import { Archive, ArchiveRestore } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { Button } from '@/components/ui/button'
import { Confirm } from '@/components/ui/dialog'
import { Notice } from '@/components/ui/notice'
import { Time } from '@/components/ui/time'
import type { MissionView } from '@/lib/subjects/missions/schemas'

/** One button for both ways, so that it keeps the focus when the mission changes. */
export function ArchiveOrRestore({ mission }: { mission: MissionView }): ReactNode {
  const t = useTranslations('missions')
  const { id, name, archived, scheduleCount: count } = mission
  const archive = useOperation('archiveMission', { success: t('archive.done') })
  const restore = useOperation('restoreMission', { success: t('restore.done') })
  const way = archived ? 'restore' : 'archive'
  return (
    <Confirm
      title={t(`${way}.title`, { name })}
      description={t(`${way}.text`, { count })}
      trigger={
        <Button icon={archived ? <ArchiveRestore /> : <Archive />} disabledReason={mission.blocked.edit}>
          {t(`${way}.open`)}
        </Button>
      }
      submitLabel={t(`${way}.submit`)}
      action={archived ? restore : archive}
      input={{ id }}
    />
  )
}

export function ArchivedNotice({ archived }: Pick<MissionView, 'archived'>): ReactNode {
  const t = useTranslations('missions.archive')
  if (!archived) return null
  return (
    <Notice tone="neutral">
      <p>{t.rich('notice', { name: archived.by, time: () => <Time value={archived.at} format="date" /> })}</p>
    </Notice>
  )
}
