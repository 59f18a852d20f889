import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Description } from '@/components/ui/description-list'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'

/** The line of a schedule's terms that says who gets its result, and who cannot at present. */
export function DeliverTerms({ schedule }: { schedule: ScheduleView }): ReactNode {
  const t = useTranslations('results.terms')
  const format = useFormatter()
  const { deliver, deliverWebhooks, deliverWarnings } = schedule
  const recipients = [...(deliver?.emails ?? []), ...deliverWebhooks.map(({ name }) => name)]
  return (
    <Description term={t('title')}>
      <p className="wrap-anywhere">{recipients.length > 0 ? format.list(recipients) : t('nobody')}</p>
      {deliver?.when === 'news' && <p className="text-muted text-xs">{t('news')}</p>}
      {deliverWarnings.map((warning) => (
        <p key={warning} className="text-warning text-xs">
          {warning}
        </p>
      ))}
    </Description>
  )
}
