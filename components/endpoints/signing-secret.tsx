import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { ShownOnce } from '@/components/settings/shown-once'
import { Confirm } from '@/components/ui/dialog'
import type { AgentView } from '@/lib/subjects/agents/schemas'

export function SigningSecret({ secret }: { secret: string }): ReactNode {
  const t = useTranslations('endpoints.secret')
  return (
    <ShownOnce label={t('label')} secret={secret}>
      {t('text')}
    </ShownOnce>
  )
}

export function RenewSecret({ agent, onClose }: { agent: AgentView; onClose(): void }): ReactNode {
  const t = useTranslations('endpoints.secret')
  const renew = useOperation('renewSigningSecret')
  return (
    <Confirm
      open
      onOpenChange={onClose}
      title={t('renew')}
      description={t('renewText')}
      submitLabel={t('submit')}
      action={renew}
      input={{ name: agent.name }}
      showResult={({ secret }) => <SigningSecret secret={secret} />}
    />
  )
}
