'use client'

import type { ReactNode } from 'react'
import { Navigating } from '@/components/ui/link'
import { useNow } from '@/components/ui/now'
import { PeriodPicker } from '@/components/ui/period-picker'
import { useUrlFilters } from '@/components/ui/use-url-filters'
import { readPeriod } from './read-period'

/** Usage is counted by days of UTC, as the monthly caps are. */
export function PeriodFilter(): ReactNode {
  const { params, pending, set } = useUrlFilters()
  return (
    <search className="flex flex-wrap items-center gap-2">
      <PeriodPicker
        type="date"
        zone="UTC"
        value={readPeriod(Object.fromEntries(params), useNow())}
        onChange={({ from, to }, period) =>
          set(period ? { period, from: null, to: null } : { from, to, period: from || to ? null : 'allTime' })
        }
      />
      {pending && <Navigating />}
    </search>
  )
}
