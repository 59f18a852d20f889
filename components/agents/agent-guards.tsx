import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Card, Section } from '@/components/ui/card'
import { Description, DescriptionList } from '@/components/ui/description-list'
import { Duration } from '@/components/ui/duration'
import { Money } from '@/components/ui/money'
import { SECOND } from '@/lib/base/time'
import { costSettingsOf, LIMIT_NAMES } from '@/lib/subjects/agents/limits'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import { EditGuards } from './guards-form'

export function AgentGuards({ agent }: { agent: AgentView }): ReactNode {
  const t = useTranslations('agents.guards')
  const roleName = useTranslations('ui.role')
  const format = useFormatter()
  const { trigger } = agent.permissions
  const { mode, required, expirySeconds, escalateAfterSeconds } = agent.approval
  return (
    <Section title={t('title')} actions={<EditGuards agent={agent} />}>
      <Card>
        <DescriptionList>
          {LIMIT_NAMES.map((limit) => (
            <Description key={limit} term={t(`limits.${limit}.label`)}>
              {format.number(agent.limits[limit])}{' '}
              {agent.ownLimits[limit] === null && <span className="text-muted text-xs">{t('system')}</span>}
            </Description>
          ))}
          {costSettingsOf(agent).map((setting) => (
            <Description key={setting} term={t(`${setting}.label`)}>
              {agent[setting] === null ? t('notSet') : <Money dollars={agent[setting]} />}
            </Description>
          ))}
          <Description term={t('trigger')}>
            {trigger ? trigger.map((role) => roleName(role)).join(', ') || t('nobody') : t('ownersAndAdmins')}
          </Description>
          <Description term={t('approval')}>
            {t(`approvalModes.${mode}`)}
            {mode === 'selective' && <p className="wrap-anywhere text-xs">{required.join(', ')}</p>}
            {(mode === 'all' || agent.kind === 'builtin') && expirySeconds && (
              <p className="text-muted text-xs">
                {t.rich('expiresAfter', { duration: () => <Duration ms={expirySeconds * SECOND} /> })}
              </p>
            )}
            {escalateAfterSeconds && (
              <p className="text-muted text-xs">
                {t.rich('escalatesAfter', { duration: () => <Duration ms={escalateAfterSeconds * SECOND} /> })}
              </p>
            )}
          </Description>
        </DescriptionList>
      </Card>
    </Section>
  )
}
