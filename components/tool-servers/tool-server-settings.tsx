'use client'

import { KeyRound, ListChecks, Pencil, RefreshCw, Trash2, Wrench } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useLive } from '@/components/data/use-read'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { CARD_STYLE } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Confirm } from '@/components/ui/dialog'
import { EmptyState } from '@/components/ui/empty-state'
import { Menu, MenuItem } from '@/components/ui/menu'
import { PageHeader } from '@/components/ui/page-header'
import { Time } from '@/components/ui/time'
import { SECOND } from '@/lib/base/time'
import type { ToolServerList, ToolServerView } from '@/lib/subjects/tool-servers/schemas'
import { ChooseTools } from './choose-tools'
import { AddToolServer, EditToolServer } from './server-dialogs'
import { ServerNotice } from './server-notice'
import { useSignIn } from './use-sign-in'

export function ToolServerSettings({ initial }: { initial: ToolServerList }): ReactNode {
  const t = useTranslations('toolServers')
  const list = useLive('listToolServers', {}, initial, 10 * SECOND)
  const [choosing, setChoosing] = useState<ToolServerView>()
  const add = <AddToolServer primary list={list} onAdded={(server) => server.tools.length > 0 && setChoosing(server)} />
  return (
    <>
      <PageHeader title={t('title')} description={t('description')} actions={add} />
      {list.items.length === 0 ? (
        <EmptyState icon={<Wrench />} title={t('empty.title')}>
          {t('empty.text')}
        </EmptyState>
      ) : (
        <ul className={cn(CARD_STYLE, 'divide-y')}>
          {list.items.map((server) => (
            <ServerRow
              key={server.id}
              server={server}
              redirectUrl={list.redirectUrl}
              onChoose={() => setChoosing(server)}
            />
          ))}
        </ul>
      )}
      {choosing && <ChooseTools server={choosing} onClose={() => setChoosing(undefined)} />}
    </>
  )
}

function ServerRow(props: { server: ToolServerView; redirectUrl: string; onChoose(): void }): ReactNode {
  const { server, redirectUrl, onChoose } = props
  const { id, name, host, url, headerNames, authorization, allowedTools, tools, listedAt, agents, blocked } = server
  const t = useTranslations('toolServers')
  const remove = useOperation('deleteToolServer', { success: t('deleted') })
  const refresh = useOperation('refreshToolServer', {
    success: (read) => (read.problem || !read.listedAt ? '' : t('refreshed', { count: read.tools.length })),
  })
  const signIn = useSignIn(id)
  const [dialog, setDialog] = useState<'edit' | 'delete'>()
  const close = (): void => setDialog(undefined)
  const counts = { count: tools.length, allowed: tools.filter(({ allowed }) => allowed).length }
  return (
    <li className="relative flex flex-col gap-2.5 px-4 py-3 text-sm">
      <div className="flex flex-wrap items-center gap-x-6 gap-y-2.5">
        <div className="wrap-anywhere flex min-w-0 flex-1 basis-72 flex-col gap-0.5">
          <div className="flex items-center gap-2 max-sm:pr-8">
            <h2 className="font-medium">{name}</h2>
            {authorization === 'connected' && <Badge tone="success">{t('signIn.connected')}</Badge>}
          </div>
          <p className="text-muted text-xs">{[url ?? host, ...headerNames].join(' · ')}</p>
          {listedAt && (
            <p className="text-muted text-xs">
              {t(allowedTools ? 'toolCount' : 'allToolCount', counts)} ·{' '}
              {t.rich('listedAt', { time: () => <Time value={listedAt} /> })}
            </p>
          )}
          {agents.length > 0 && <p className="text-muted text-xs">{t('usedBy', { agents: agents.join(', ') })}</p>}
        </div>
        <div className="flex flex-wrap gap-2">
          {listedAt && (
            <>
              <Button size="sm" icon={<ListChecks />} disabledReason={blocked.edit} onClick={onChoose}>
                {t('tools.choose')}
              </Button>
              <Button
                size="sm"
                icon={<RefreshCw />}
                pending={refresh.pending}
                disabledReason={blocked.edit}
                onClick={() => refresh.run({ id })}
              >
                {t('refresh')}
              </Button>
            </>
          )}
          <div className="top-2 right-2 max-sm:absolute">
            <Menu label={t('actions', { name })}>
              <MenuItem icon={<Pencil />} disabledReason={blocked.edit} onSelect={() => setDialog('edit')}>
                {t('edit')}
              </MenuItem>
              <MenuItem icon={<KeyRound />} disabledReason={blocked.edit} onSelect={signIn.begin}>
                {t(authorization === 'connected' ? 'signIn.again' : 'signIn.withOAuth')}
              </MenuItem>
              <MenuItem danger icon={<Trash2 />} disabledReason={blocked.delete} onSelect={() => setDialog('delete')}>
                {t('delete')}
              </MenuItem>
            </Menu>
          </div>
        </div>
      </div>
      <ServerNotice server={server} />
      <EditToolServer server={server} redirectUrl={redirectUrl} open={dialog === 'edit'} onOpenChange={close} />
      <Confirm
        danger
        title={t('deleteTitle', { name })}
        description={t('deleteText')}
        action={remove}
        input={{ id }}
        submitLabel={t('delete')}
        open={dialog === 'delete'}
        onOpenChange={close}
      />
    </li>
  )
}
