'use client'

import { Pencil, Power, PowerOff, Trash2, Webhook } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useLive } from '@/components/data/use-read'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { CARD_STYLE, Section } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Confirm } from '@/components/ui/dialog'
import { EmptyState } from '@/components/ui/empty-state'
import { Menu, MenuItem } from '@/components/ui/menu'
import { Pager } from '@/components/ui/pager'
import { Time } from '@/components/ui/time'
import { SECOND } from '@/lib/base/time'
import type { InputOf } from '@/lib/server/runtime'
import { ALERT_KINDS } from '@/lib/subjects/alerts/kinds'
import type { WebhookList, WebhookView } from '@/lib/workflows/notifications/schemas'
import { ChannelButtons } from './channel-buttons'
import { DeliveryBadge } from './delivery-badge'
import { AddWebhook, EditWebhook } from './webhook-dialogs'

export function WebhookSettings({
  query,
  initial,
}: {
  query: InputOf<'listWebhooks'>
  initial: WebhookList
}): ReactNode {
  const t = useTranslations('inbox.webhooks')
  const { items, nextCursor, blocked } = useLive('listWebhooks', query, initial, 10 * SECOND)
  return (
    <Section title={t('title')} description={t('description')} actions={<AddWebhook blocked={blocked} />}>
      {items.length === 0 ? (
        <EmptyState icon={<Webhook />} title={t('empty.title')}>
          {t('empty.text')}
        </EmptyState>
      ) : (
        <ul className={cn(CARD_STYLE, 'divide-y')}>
          {items.map((webhook) => (
            <WebhookRow key={webhook.id} webhook={webhook} blocked={blocked} />
          ))}
        </ul>
      )}
      <Pager nextCursor={nextCursor} />
    </Section>
  )
}

function WebhookRow({ webhook, blocked }: { webhook: WebhookView } & Pick<WebhookList, 'blocked'>): ReactNode {
  const t = useTranslations('inbox.webhooks')
  const remove = useOperation('deleteWebhook', { success: t('deleted') })
  const turn = useOperation('updateWebhook', { success: ({ enabled }) => t(enabled ? 'turnedOn' : 'turnedOff') })
  const [dialog, setDialog] = useState<'edit' | 'delete'>()
  const close = (): void => setDialog(undefined)
  const { id, name, format, host, scope, kinds, creatorName, enabled, retryAt, restriction, lastDelivery } = webhook
  const facts = [
    t(`formats.${format}`),
    host,
    creatorName && t(`scopes.${scope}`, { name: creatorName }),
    scope !== 'none' && kinds.length < ALERT_KINDS.length && t('someKinds', { count: kinds.length }),
    webhook.scheduleCount > 0 && t('carriesResults', { count: webhook.scheduleCount }),
  ]
  return (
    <li className="relative flex flex-wrap items-center gap-x-6 gap-y-2.5 px-4 py-3 text-sm">
      <div className="flex min-w-0 flex-1 basis-72 flex-col gap-0.5">
        <h3 title={name} className="truncate font-medium max-sm:pr-8">
          {name}
        </h3>
        <p className="wrap-anywhere text-muted text-xs">{facts.filter(Boolean).join(' · ')}</p>
        {restriction && (
          <p className="text-warning text-xs">
            {!enabled && <Badge tone="warning">{t('off')}</Badge>} {restriction}
          </p>
        )}
        {enabled && retryAt && (
          <p className="text-muted text-xs">{t.rich('retryAt', { time: () => <Time value={retryAt} /> })}</p>
        )}
        {lastDelivery && (
          <p className="mt-1 flex flex-wrap items-center gap-x-2 gap-y-0.5 text-muted text-xs">
            <DeliveryBadge delivery={lastDelivery} />
            <Time value={lastDelivery.at} />
            {lastDelivery.problem?.message}
          </p>
        )}
      </div>
      <div className="flex flex-wrap gap-2">
        {!enabled && (
          <Button
            size="sm"
            icon={<Power />}
            pending={turn.pending}
            disabledReason={webhook.blocked.edit}
            onClick={() => turn.run({ id, enabled: true })}
          >
            {t('turnOn')}
          </Button>
        )}
        <ChannelButtons name={name} webhookId={id} whyNoTest={webhook.blocked.test} />
        <div className="top-2 right-2 max-sm:absolute">
          <Menu label={t('actions', { name })}>
            <MenuItem icon={<Pencil />} disabledReason={webhook.blocked.edit} onSelect={() => setDialog('edit')}>
              {t('edit')}
            </MenuItem>
            {enabled && (
              <MenuItem
                icon={<PowerOff />}
                disabledReason={webhook.blocked.edit}
                onSelect={() => turn.run({ id, enabled: false })}
              >
                {t('turnOff')}
              </MenuItem>
            )}
            <MenuItem
              danger
              icon={<Trash2 />}
              disabledReason={webhook.blocked.delete}
              onSelect={() => setDialog('delete')}
            >
              {t('delete')}
            </MenuItem>
          </Menu>
        </div>
      </div>
      <EditWebhook webhook={webhook} blocked={blocked} open={dialog === 'edit'} onOpenChange={close} />
      <Confirm
        danger
        title={t('deleteTitle', { name })}
        description={t('deleteText', { count: webhook.scheduleCount })}
        action={remove}
        input={{ id }}
        submitLabel={t('delete')}
        open={dialog === 'delete'}
        onOpenChange={close}
      />
    </li>
  )
}
