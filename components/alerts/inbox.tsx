'use client'

import { CheckCheck, Inbox as InboxIcon, Settings } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useLive } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { Button, ButtonLink } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/empty-state'
import { PageHeader } from '@/components/ui/page-header'
import { Pager } from '@/components/ui/pager'
import { Tabs } from '@/components/ui/tabs'
import type { InputOf, OutputOf } from '@/lib/server/runtime'
import { AlertMessage } from './alert-message'
import { useUnreadCount } from './use-unread-count'

export function Inbox({
  query,
  initial,
}: {
  query: InputOf<'listAlerts'>
  initial: OutputOf<'listAlerts'>
}): ReactNode {
  const t = useTranslations('inbox')
  const home = `/w/${useWorkspace()}`
  const { items, nextCursor } = useLive('listAlerts', query, initial)
  const allRead = useUnreadCount() === 0 && !items.some(({ unread }) => unread)
  const markAll = useOperation('markAlerts')

  const empty = query.unread ? (
    <EmptyState
      icon={<CheckCheck />}
      title={t('allRead.title')}
      action={<ButtonLink href={`${home}/inbox`}>{t('allRead.action')}</ButtonLink>}
    />
  ) : (
    <EmptyState icon={<InboxIcon />} title={t('empty.title')}>
      {t('empty.text')}
    </EmptyState>
  )

  return (
    <>
      <PageHeader
        title={t('title')}
        description={t('description')}
        actions={
          <>
            <ButtonLink href={`${home}/settings/alerts`} icon={<Settings />}>
              {t('settings')}
            </ButtonLink>
            <Button
              icon={<CheckCheck />}
              pending={markAll.pending}
              disabledReason={allRead ? t('nothingUnread') : null}
              onClick={() => markAll.run({})}
            >
              {t('markAll')}
            </Button>
          </>
        }
      />
      <Tabs
        label={t('show')}
        tabs={[
          { href: `${home}/inbox`, label: t('all'), current: !query.unread },
          { href: `${home}/inbox?unread=true`, label: t('unreadOnly'), current: Boolean(query.unread) },
        ]}
      />
      <div className="flex flex-col gap-2.5">
        {items.length === 0 ? empty : items.map((alert) => <AlertMessage key={alert.id} alert={alert} />)}
      </div>
      <Pager nextCursor={nextCursor} />
    </>
  )
}
