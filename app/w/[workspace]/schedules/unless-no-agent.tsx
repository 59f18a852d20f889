import { Bot, BotOff } from 'lucide-react'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { read } from '@/app/read'
import { NewAgentButton } from '@/components/new-agent/new-agent-button'
import { ButtonLink } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/empty-state'

/** Says that there is no agent, or none that accepts scheduling. Otherwise it shows its children. */
export async function UnlessNoAgent({
  workspace,
  children,
}: {
  workspace: string
  children: ReactNode
}): Promise<ReactNode> {
  const schedulable = await read(workspace, 'listAgents', { schedulable: true, limit: 1 })
  if (schedulable.items.length > 0) return children
  const any = (await read(workspace, 'listAgents', { limit: 1 })).items.length > 0
  const t = await getTranslations(any ? 'schedules.empty.noSchedulable' : 'schedules.empty.noAgent')
  return (
    <EmptyState
      icon={any ? <BotOff /> : <Bot />}
      title={t('title')}
      action={
        <>
          <NewAgentButton />
          <ButtonLink href={`/w/${workspace}/agents`}>{t('action')}</ButtonLink>
        </>
      }
    >
      {t('text')}
    </EmptyState>
  )
}
