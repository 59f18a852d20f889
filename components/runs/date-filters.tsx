'use client'

import type { ReactNode } from 'react'
import { Navigating } from '@/components/ui/link'
import { PeriodPicker } from '@/components/ui/period-picker'
import { useReaderZone } from '@/components/ui/time'
import { useUrlFilters } from '@/components/ui/use-url-filters'
import { later, MINUTE } from '@/lib/base/time'
import { instantOf, localTime } from '@/lib/cron/zone'

/** `from` and `to`, chosen in the reader's zone. The address holds instants, so that a shared link means the same. */
export function DateFilters(): ReactNode {
  const zone = useReaderZone()
  const { params, pending, set } = useUrlFilters()

  function shown(name: string): string | undefined {
    const instant = Date.parse(params.get(name) ?? '')
    return Number.isNaN(instant) ? undefined : localTime(new Date(instant), zone)
  }

  return (
    <>
      <PeriodPicker
        type="dateTime"
        zone={zone}
        value={{ from: shown('from'), to: shown('to') }}
        onChange={({ from, to }) =>
          set({
            from: from && instantOf(from, zone).toJSON(),
            to: to && later(instantOf(to, zone), MINUTE - 1).toJSON(),
          })
        }
      />
      {pending && <Navigating />}
    </>
  )
}
