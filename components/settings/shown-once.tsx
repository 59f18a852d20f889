import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { CopyBlock } from '@/components/ui/copy-block'
import { Dialog } from '@/components/ui/dialog'
import { Notice } from '@/components/ui/notice'

interface ShownOnceProps {
  title: string
  description: ReactNode
  secret: string
  onClose(): void
}

/** A key or a link that Studio keeps only as a hash. */
export function ShownOnce({ title, description, secret, onClose }: ShownOnceProps): ReactNode {
  const t = useTranslations('settings')
  return (
    <Dialog open onOpenChange={onClose} title={title} description={description}>
      <CopyBlock label={title} text={secret} />
      <Notice tone="warning">{t('shownOnce')}</Notice>
      <Button variant="primary" className="self-end" onClick={onClose}>
        {t('done')}
      </Button>
    </Dialog>
  )
}
