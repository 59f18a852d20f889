'use client'

import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useRef } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useWorkspace } from '@/components/data/use-workspace'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import type { InputOf } from '@/lib/server/runtime'

/** Finishes from the browser, so that a prefetch or a link checker that loads the page uses up nothing. */
export function FinishSignIn({ answer }: { answer: InputOf<'finishToolServerSignIn'> }): ReactNode {
  const t = useTranslations('toolServers.signIn')
  const router = useRouter()
  const list = `/w/${useWorkspace()}/settings/tool-servers`
  const { submit, error } = useOperation('finishToolServerSignIn', { success: ({ name }) => t('done', { name }) })
  const sent = useRef(false)

  useEffect(() => {
    if (sent.current) return
    sent.current = true
    // Replacing the address keeps the spent code out of the history.
    void submit(answer).then((result) => result?.ok && router.replace(list))
  })

  if (!error) return <Notice role="status">{t('finishing')}</Notice>
  return (
    <Notice tone="danger" role="alert" action={<Button onClick={() => router.replace(list)}>{t('back')}</Button>}>
      {error.message}
    </Notice>
  )
}
