'use client'

import { Globe } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { StatedZone, useReaderZone, zoneLabel } from '@/components/ui/time'

/** Times in the reader's zone do not name it. The sidebar does, or the foot of the page where that is folded away. */
export function PageZone({ children }: { children: ReactNode }): ReactNode {
  const t = useTranslations('ui')
  const zone = useReaderZone()
  return (
    <StatedZone value={zone}>
      {children}
      <p className="order-last text-muted text-xs lg:hidden [main:not(:has(time,figure))_&]:hidden">
        {t('timesIn', { zone: zoneLabel(zone) })}
      </p>
    </StatedZone>
  )
}

export function SidebarZone(): ReactNode {
  const t = useTranslations('ui')
  const zone = zoneLabel(useReaderZone())
  return (
    <p title={t('timesIn', { zone })} className="-mt-1 flex items-center gap-2.5 px-2 text-muted text-xs">
      <Globe className="size-4 shrink-0 p-px" />
      {t('zone', { zone })}
    </p>
  )
}
