import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ButtonLink } from '@/components/ui/button'
import { Card } from '@/components/ui/card'

export function EntryCard({
  title,
  text,
  children,
}: {
  title: string
  text?: ReactNode
  children?: ReactNode
}): ReactNode {
  return (
    <Card className="flex flex-col gap-5 rounded-xl p-5 sm:p-7">
      <div className="flex flex-col gap-1">
        <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
        {text && <p className="text-muted text-sm">{text}</p>}
      </div>
      {children}
    </Card>
  )
}

export function RefusedLink({ message }: { message: string }): ReactNode {
  const t = useTranslations('signIn')
  return (
    <EntryCard title={t('refusedLink')} text={message}>
      <ButtonLink href="/sign-in">{t('toSignIn')}</ButtonLink>
    </EntryCard>
  )
}
