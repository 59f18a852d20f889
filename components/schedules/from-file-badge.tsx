import { FileCode } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'

export function FromFileBadge(): ReactNode {
  const t = useTranslations('schedules')
  return <Badge icon={<FileCode />}>{t('fromFile')}</Badge>
}
