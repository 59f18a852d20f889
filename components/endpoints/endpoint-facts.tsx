import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Description } from '@/components/ui/description-list'
import type { AgentView } from '@/lib/subjects/agents/schemas'

export function EndpointFacts(props: { agent: AgentView; endpoint: NonNullable<AgentView['endpoint']> }): ReactNode {
  const t = useTranslations('endpoints')
  const { url, headerNames, honoursKey } = props.endpoint
  const kind = props.agent.kind === 'a2a' ? 'a2a' : 'http'
  return (
    <>
      <Description term={t('kind')}>{t(`kinds.${kind}`)}</Description>
      <Description term={t(`fields.${url ? kind : 'http'}`)}>
        <code className="text-xs">{url ?? props.agent.address}</code>
      </Description>
      {headerNames.length > 0 && <Description term={t('fields.headers')}>{headerNames.join(', ')}</Description>}
      <Description term={t('facts.repeats')}>{t(honoursKey ? 'facts.repeated' : 'facts.notRepeated')}</Description>
    </>
  )
}
