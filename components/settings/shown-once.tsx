import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { CopyBlock } from '@/components/ui/copy-block'
import { Notice } from '@/components/ui/notice'

/** A key or a link that Studio keeps only as a hash, under the text that says what to do with it. */
export function ShownOnce(props: { label: string; secret: string; children: ReactNode }): ReactNode {
  const t = useTranslations('settings')
  return (
    <>
      <p className="text-sm">{props.children}</p>
      <CopyBlock label={props.label} text={props.secret} />
      <Notice tone="warning" role="alert">
        {t('shownOnce')}
      </Notice>
    </>
  )
}
