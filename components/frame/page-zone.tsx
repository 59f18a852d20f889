'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { StatedZone, useReaderZone } from '@/components/ui/time'
import { currentZoneName } from '@/lib/cron/zone'

/** States the reader's zone once, under a page that shows any time. */
export function PageZone({ children }: { children: ReactNode }): ReactNode {
  const t = useTranslations('ui')
  const zone = currentZoneName(useReaderZone())
  return (
    <StatedZone value={zone}>
      {children}
      <p className="hidden text-muted text-xs [main:has(time)_&]:block">
        {t('timesIn', { zone: zone.replaceAll('_', ' ') })}
      </p>
    </StatedZone>
  )
}
