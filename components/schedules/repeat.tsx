'use client'

import type { ReactNode } from 'react'
import { CellNote } from '@/components/ui/table'
import { useOtherZone } from '@/components/ui/time'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'

type Repeat = Pick<ScheduleView, 'description' | 'timezone'>

/** How a schedule repeats, in one line. Its zone is named only if it is not the reader's. */
export function useRepeatText({ description, timezone }: Repeat): string {
  const zone = useOtherZone()(timezone)
  return zone ? `${description} · ${zone}` : description
}

/** The same for a column of its own. */
export function RepeatCell({ description, timezone }: Repeat): ReactNode {
  const zone = useOtherZone()(timezone)
  return (
    <>
      <div className="line-clamp-2 whitespace-normal" title={description}>
        {description}
      </div>
      {zone && <CellNote>{zone}</CellNote>}
    </>
  )
}
