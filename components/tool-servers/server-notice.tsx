import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import type { ToolServerView } from '@/lib/subjects/tool-servers/schemas'
import { useSignIn } from './use-sign-in'

/** What keeps agents from using the server, if anything, with the step that mends it. */
export function ServerNotice({ server, newTab }: { server: ToolServerView; newTab?: boolean }): ReactNode {
  const t = useTranslations('toolServers')
  const { id, authorization, problem, listedAt, blocked } = server
  const signIn = useSignIn(id, newTab)
  const refresh = useOperation('refreshToolServer')
  const mustSignIn = authorization === 'lost' || (authorization === 'needed' && !problem)
  if (mustSignIn) {
    const action = (
      <Button size="sm" pending={signIn.pending} disabledReason={blocked.edit} onClick={signIn.begin}>
        {t(authorization === 'lost' ? 'signIn.again' : 'signIn.begin')}
      </Button>
    )
    return (
      <Notice tone={authorization === 'lost' ? 'danger' : 'info'} action={action}>
        {t(`signIn.${authorization}`)}
      </Notice>
    )
  }
  if (!problem && listedAt) return null
  const retry = (
    <Button size="sm" pending={refresh.pending} disabledReason={blocked.edit} onClick={() => refresh.run({ id })}>
      {t(problem ? 'retry' : 'read')}
    </Button>
  )
  return (
    <Notice tone={problem ? 'warning' : 'info'} action={retry} className="wrap-anywhere">
      {problem ?? t('unread')}
    </Notice>
  )
}
