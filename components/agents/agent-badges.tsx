import { Ban, CalendarCheck, CalendarOff, Check, KeyRound, Unplug } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import type { AgentView } from '@/lib/subjects/agents/schemas'

export function CapabilityBadge({ schedulable }: Pick<AgentView, 'schedulable'>): ReactNode {
  const t = useTranslations('agents')
  return (
    <Badge tone={schedulable ? 'success' : 'neutral'} icon={schedulable ? <CalendarCheck /> : <CalendarOff />}>
      {t(schedulable ? 'schedulable' : 'notSchedulable')}
    </Badge>
  )
}

/** Whatever else keeps the agent from working, or needs an admin. */
export function WarningBadges({ agent }: { agent: AgentView }): ReactNode {
  const t = useTranslations('agents')
  return (
    <>
      {!agent.enabled && (
        <Badge tone="warning" icon={<Ban />}>
          {t('disabled')}
        </Badge>
      )}
      {agent.refusedKey && (
        <Badge tone="warning" icon={<KeyRound />}>
          {t('refused.badge')}
        </Badge>
      )}
    </>
  )
}

export function Reachability({ agent: { kind, reachable } }: { agent: AgentView }): ReactNode {
  const t = useTranslations('agents')
  if (kind === 'builtin') return <span className="text-muted">{t('builtin')}</span>
  if (reachable === null) return <span className="text-muted">{t('notChecked')}</span>
  return (
    <Badge tone={reachable ? 'success' : 'danger'} icon={reachable ? <Check /> : <Unplug />}>
      {t(reachable ? 'reachable' : 'unreachable')}
    </Badge>
  )
}
