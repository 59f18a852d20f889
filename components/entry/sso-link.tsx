import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { buttonStyle } from '@/components/ui/button-style'
import type { SsoOffer } from '@/lib/server/runtime'

/** A plain link, since the router would fetch it ahead and could not follow it to the provider. */
export function SsoLink({ sso, next }: { sso: SsoOffer; next: string }): ReactNode {
  const t = useTranslations('signIn.sso')
  const style = buttonStyle({ variant: sso.required ? 'primary' : undefined, className: 'h-9 w-full' })
  return (
    <a href={`/sign-in/sso?${new URLSearchParams({ next })}`} className={style}>
      <span className="truncate">{sso.name ? t('continueWith', { name: sso.name }) : t('continue')}</span>
    </a>
  )
}

export function OrDivider(): ReactNode {
  const t = useTranslations('signIn.sso')
  return (
    <p className="flex items-center gap-3 text-muted text-xs before:flex-1 before:border-t after:flex-1 after:border-t">
      {t('or')}
    </p>
  )
}
