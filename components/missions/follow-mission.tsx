'use client'

import { isEqual } from 'es-toolkit'
import { useRouter } from 'next/navigation'
import { useEffect } from 'react'
import { useLive } from '@/components/data/use-read'
import { SECOND } from '@/lib/base/time'
import type { MissionView } from '@/lib/subjects/missions/schemas'

/** Reads the page again when its mission is changed or archived elsewhere. */
export function FollowMission({ mission }: { mission: MissionView }): null {
  const router = useRouter()
  const live = useLive('getMission', { id: mission.id }, mission, 10 * SECOND)
  const changed = isEqual(live, mission) ? null : live
  useEffect(() => {
    if (changed) router.refresh()
  }, [changed, router])
  return null
}
