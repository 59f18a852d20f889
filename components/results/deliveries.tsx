'use client'

import { Mail, MessageSquare, Send, Webhook } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { DeliveryBadge } from '@/components/alerts/delivery-badge'
import { useOperation } from '@/components/data/use-operation'
import { useRead } from '@/components/data/use-read'
import { Button } from '@/components/ui/button'
import { CARD_STYLE, Section } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Notice } from '@/components/ui/notice'
import { Time } from '@/components/ui/time'
import { SECOND } from '@/lib/base/time'
import type { InputOf } from '@/lib/server/runtime'
import type { RunDeliveries } from '@/lib/workflows/notifications/results/schemas'

type Delivery = RunDeliveries['items'][number]

interface DeliveriesProps {
  runId: string
  /** For a trial run: the recipients of the schedule being edited, to whom a button sends its result. */
  trialRecipients?: Pick<InputOf<'sendRunResult'>, 'emails' | 'webhookIds'>
}

/** Who got a run's result, or why nobody did. It shows nothing for a run that had no recipient. */
export function Deliveries({ runId, trialRecipients }: DeliveriesProps): ReactNode {
  const t = useTranslations('results.deliveries')
  const { data } = useRead('listRunDeliveries', { id: runId }, { everyMs: 3 * SECOND })
  if (!data || (data.items.length === 0 && !data.withheld && !trialRecipients)) return null
  const { items, withheld, blocked } = data
  const latest = [...new Map(items.map((item) => [item.email ?? item.webhookId, item])).values()]
  const sendTrial = trialRecipients && (
    <SendButton input={{ id: runId, ...trialRecipients }} label={t('sendTrial')} disabledReason={blocked.send} />
  )
  return (
    <Section title={t('title')} description={trialRecipients && t('trialHint')} actions={sendTrial}>
      {withheld && items.length === 0 && (
        <Notice
          tone="neutral"
          title={t('nothingSent')}
          action={<SendButton input={{ id: runId }} label={t('sendAnyway')} disabledReason={blocked.send} />}
        >
          {withheld.message}
        </Notice>
      )}
      {latest.length > 0 && (
        <ul className={cn(CARD_STYLE, 'divide-y')}>
          {latest.map((delivery) => (
            <DeliveryRow key={delivery.id} runId={runId} delivery={delivery} whyNoSend={blocked.send} />
          ))}
        </ul>
      )}
    </Section>
  )
}

function DeliveryRow(props: { runId: string; delivery: Delivery; whyNoSend: string | null }): ReactNode {
  const { runId, delivery, whyNoSend } = props
  const t = useTranslations('results.deliveries')
  const { channel, recipient, email, webhookId, state, attempts, at, problem } = delivery
  const Icon = channel === 'email' ? Mail : channel && channel !== 'standard' ? MessageSquare : Webhook
  const input = { id: runId, emails: email ? [email] : [], webhookIds: webhookId ? [webhookId] : [] }
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-4 py-2.5 text-sm">
      <div className="flex min-w-0 flex-1 basis-56 flex-col gap-1">
        <p className="flex items-center gap-2">
          <Icon className="size-4 shrink-0 text-muted" />
          <span className="wrap-anywhere min-w-0 font-medium">{recipient ?? t('deletedWebhook')}</span>
        </p>
        <p className="flex flex-wrap items-center gap-x-2 gap-y-0.5 text-muted text-xs">
          <DeliveryBadge delivery={delivery} />
          <Time value={at} />
          {attempts > 1 && <span>{t('attempts', { count: attempts })}</span>}
          {problem?.message}
        </p>
      </div>
      {state !== 'pending' && channel && <SendButton input={input} label={t('sendAgain')} disabledReason={whyNoSend} />}
    </li>
  )
}

function SendButton(props: {
  input: InputOf<'sendRunResult'>
  label: string
  disabledReason: string | null
}): ReactNode {
  const t = useTranslations('results.deliveries')
  const send = useOperation('sendRunResult', { success: t('onItsWay') })
  return (
    <Button
      size="sm"
      icon={<Send />}
      pending={send.pending}
      disabledReason={props.disabledReason}
      onClick={() => send.run(props.input)}
    >
      {props.label}
    </Button>
  )
}
