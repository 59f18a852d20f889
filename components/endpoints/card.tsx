import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useRead } from '@/components/data/use-read'
import { Card, Section } from '@/components/ui/card'
import { Notice } from '@/components/ui/notice'
import { Skeleton } from '@/components/ui/skeleton'
import type { CardView } from '@/lib/subjects/agents/endpoint-schemas'
import type { AgentView } from '@/lib/subjects/agents/schemas'

interface SummaryProps {
  card: CardView
  hasCredentials: boolean
  /** Where Studio sends its tasks, once the agent is stored. */
  address?: string | null
}

export function CardSummary({ card, hasCredentials, address }: SummaryProps): ReactNode {
  const t = useTranslations('endpoints.skills')
  const { origin, skills } = card
  return (
    <div className="flex flex-col gap-3 text-sm [overflow-wrap:anywhere]">
      {address && address !== origin ? (
        <Notice tone="danger">{t('moved', { origin, address })}</Notice>
      ) : (
        <p className="text-muted">{t('summary', { version: card.protocolVersion, origin })}</p>
      )}
      {card.needsCredentials && !hasCredentials && <Notice tone="warning">{t('needsCredentials')}</Notice>}
      {skills.length === 0 && <p className="text-muted">{t('none')}</p>}
      <ul className="flex flex-col gap-2 empty:hidden">
        {skills.map(({ name, description }) => (
          <li key={name + description}>
            <p className="font-medium">{name}</p>
            <p className="line-clamp-3 text-muted">{description}</p>
          </li>
        ))}
      </ul>
    </div>
  )
}

/** Read by the browser, so that an agent which is slow or down does not hold its page up. */
export function AgentCard({ agent }: { agent: AgentView }): ReactNode {
  const t = useTranslations()
  const { data, error } = useRead('getAgentCard', { name: agent.name }, { enabled: agent.startable })
  if (!agent.startable) return null
  return (
    <Section title={t('endpoints.skills.title')}>
      {error ? (
        <Notice tone="warning">{error.failure?.error.message ?? t('ui.noAnswer')}</Notice>
      ) : (
        <Card>
          {data?.card ? (
            <CardSummary
              card={data.card}
              hasCredentials={Boolean(agent.endpoint?.headerNames.length)}
              address={agent.address}
            />
          ) : (
            <Skeleton className="h-16" />
          )}
        </Card>
      )}
    </Section>
  )
}
