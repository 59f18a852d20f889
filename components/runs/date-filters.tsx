'use client'

import type { ReactNode } from 'react'
import { Navigating } from '@/components/ui/link'
import { useNow } from '@/components/ui/now'
import { PeriodPicker } from '@/components/ui/period-picker'
import { type Dates, instantsOf, type Period, periodNamed, timesOf } from '@/components/ui/periods'
import { useReaderZone } from '@/components/ui/time'
import { useUrlFilters } from '@/components/ui/use-url-filters'
import { localTime } from '@/lib/cron/zone'

/**
 * A period in the reader's zone. The address holds a preset by name, so that a bookmark moves on, and typed times as
 * instants, so that a shared link means the same.
 */
export function DateFilters(): ReactNode {
  const zone = useReaderZone()
  const now = useNow()
  const { params, pending, set } = useUrlFilters()
  const period = params.get('from') || params.get('to') ? undefined : periodNamed(params.get('period'))

  function shown(name: string): string | undefined {
    const instant = Date.parse(params.get(name) ?? '')
    return Number.isNaN(instant) ? undefined : localTime(new Date(instant), zone)
  }

  function change(times: Dates, preset?: Period): void {
    const { from, to }: Dates = preset ? {} : instantsOf(times, zone)
    set({ period: preset === 'allTime' ? null : preset, from, to })
  }

  return (
    <>
      <PeriodPicker
        type="dateTime"
        zone={zone}
        value={period ? { period, ...timesOf(period, now, zone) } : { from: shown('from'), to: shown('to') }}
        onChange={change}
      />
      {pending && <Navigating />}
    </>
  )
}
