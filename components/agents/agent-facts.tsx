import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { EndpointFacts } from '@/components/endpoints/endpoint-facts'
import { Card, Section } from '@/components/ui/card'
import { Description, DescriptionList } from '@/components/ui/description-list'
import { Duration } from '@/components/ui/duration'
import { Time } from '@/components/ui/time'
import { SECOND } from '@/lib/base/time'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import { CapabilityBadge, Reachability } from './agent-badges'

function Note({ children }: { children: ReactNode }): ReactNode {
  return children && <p className="mt-1 text-muted text-xs">{children}</p>
}

export function AgentFacts({ agent }: { agent: AgentView }): ReactNode {
  const t = useTranslations('agents')
  const since = (at: string | null): ReactNode => at && t.rich('facts.since', { time: () => <Time value={at} /> })
  return (
    <Section title={t('facts.title')}>
      <Card>
        <DescriptionList>
          <Description term={t('scheduling')}>
            <CapabilityBadge schedulable={agent.schedulable} />
            <Note>{since(agent.capabilityChangedAt)}</Note>
          </Description>
          <Description term={t('connection')}>
            <Reachability agent={agent} />
            {agent.kind !== 'builtin' && (
              <Note>{agent.reachable === null ? t('facts.notChecked') : since(agent.reachableChangedAt)}</Note>
            )}
          </Description>
          <Description term={t('facts.slug')}>
            <code className="text-xs">{agent.name}</code>
          </Description>
          {agent.endpoint && <EndpointFacts agent={agent} endpoint={agent.endpoint} />}
          {agent.version && <Description term={t('facts.version')}>{agent.version}</Description>}
          {agent.address && !agent.endpoint && (
            <Description term={t('facts.address')}>
              <code className="text-xs">{agent.address}</code>
              <Note>{agent.addressNotice}</Note>
            </Description>
          )}
          {agent.keyId && <Description term={t('facts.key')}>{agent.keyName ?? t('facts.keyRevoked')}</Description>}
          {agent.registeredAt && (
            <Description term={t('facts.registered')}>
              <Time value={agent.registeredAt} />
            </Description>
          )}
          {agent.startable && (
            <Description term={t('facts.timeout')}>
              <Duration ms={agent.timeoutSeconds * SECOND} />
              <Note>{!agent.followable && t('facts.notFollowable')}</Note>
              <Note>{!agent.stoppable && t(agent.endpoint ? 'facts.notStoppableHttp' : 'facts.notStoppable')}</Note>
            </Description>
          )}
        </DescriptionList>
      </Card>
    </Section>
  )
}
