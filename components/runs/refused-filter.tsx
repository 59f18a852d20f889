import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ButtonLink } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'

/** In place of a list whose address was mistyped. `href` is the page with no filter. */
export function RefusedFilter({ message, href }: { message: string; href: string }): ReactNode {
  const t = useTranslations('runs.filters')
  return (
    <Notice
      tone="warning"
      title={t('refused')}
      action={
        <ButtonLink size="sm" href={href}>
          {t('reset')}
        </ButtonLink>
      }
    >
      {message}
    </Notice>
  )
}
