import { ScrollText, Send } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { DeliveryLog } from './delivery-log'

interface ChannelButtonsProps {
  name: string
  /** Left out for the reader's email. */
  webhookId?: string
  whyNoTest: string | null
}

/** Every channel's test and delivery log. */
export function ChannelButtons({ name, webhookId, whyNoTest }: ChannelButtonsProps): ReactNode {
  const t = useTranslations('inbox')
  const test = useOperation(webhookId ? 'testWebhook' : 'testAlertEmail', {
    success: ({ problem }) => (problem ? { text: problem.message, tone: 'danger' } : t('test.sent')),
  })
  return (
    <>
      <Button
        size="sm"
        icon={<Send />}
        pending={test.pending}
        disabledReason={whyNoTest}
        onClick={() => test.run(webhookId ? { id: webhookId } : {})}
      >
        {t('test.send')}
      </Button>
      <Dialog
        wide
        title={t('log.title', { name })}
        description={t('log.description')}
        trigger={
          <Button size="sm" icon={<ScrollText />}>
            {t('log.open')}
          </Button>
        }
      >
        <DeliveryLog webhookId={webhookId} />
      </Dialog>
    </>
  )
}
