import { Lock } from 'lucide-react'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type PageProps, read, titled } from '@/app/read'
import { ScheduleEditor } from '@/components/editor/schedule-editor'
import { ButtonLink } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/empty-state'
import { PageHeader } from '@/components/ui/page-header'

export const generateMetadata = titled('editor.editTitle')

export default async function EditSchedulePage({ params }: PageProps<'id'>): Promise<ReactNode> {
  const { workspace, id } = await params
  const t = await getTranslations()
  const schedule = await read(workspace, 'getSchedule', { id })
  const href = `/w/${workspace}/schedules/${schedule.id}`
  return (
    <>
      <PageHeader
        title={t('editor.editTitle')}
        breadcrumbs={[
          { href: `/w/${workspace}/schedules`, label: t('schedules.title') },
          { href, label: schedule.name },
        ]}
      />
      {schedule.blocked.edit ? (
        <EmptyState
          icon={<Lock />}
          title={t('editor.locked')}
          action={<ButtonLink href={href}>{t('editor.back')}</ButtonLink>}
        >
          {schedule.blocked.edit}
        </EmptyState>
      ) : (
        <ScheduleEditor
          editing
          source={schedule}
          agent={await read(workspace, 'getAgent', { name: schedule.agent })}
          mission={{ id: schedule.missionId, name: schedule.missionName }}
        />
      )}
    </>
  )
}
