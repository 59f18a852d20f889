import type { Actor } from '@/lib/base/actor'
import { say } from '@/lib/base/phrase'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { pausedFor, type ScheduleChange } from './change'
import type { ScheduleRow } from './row'
import { pauseSchedules } from './stop'

// Every schedule of an archived mission has ended, or is under a person's pause that has no end. So the engine starts
// none of them and reminds nobody of them, without ever looking at the mission.

/** A person's earlier pause keeps its author and its note. The schedules' agents must be locked. */
export async function pauseAsArchived(
  studio: Studio,
  tx: Tx,
  actor: Actor,
  schedules: ScheduleRow[],
  now: Date,
): Promise<void> {
  const pauseNote = say(actor.locale, 'missions.archive.pauseNote')
  const changes = schedules.flatMap((schedule): ScheduleChange[] => {
    if (schedule.state === 'ended') return []
    if (schedule.pauseReason === 'manual')
      return schedule.pausedUntil ? [{ schedule, patch: { pausedUntil: null } }] : []
    return [{ schedule, patch: { ...pausedFor('manual', now), pausedBy: actor.name, pauseNote } }]
  })
  await pauseSchedules(studio, tx, actor, changes, now)
}

/** Leaves out the schedules of archived missions, about which nobody needs an alert. */
export async function withoutArchived<Row extends Pick<ScheduleRow, 'missionId'>>(
  tx: Tx,
  schedules: Row[],
): Promise<Row[]> {
  if (schedules.length === 0) return []
  const where = { id: { in: [...new Set(schedules.map(({ missionId }) => missionId))] }, archivedAt: { not: null } }
  const archived = new Set((await tx.mission.findMany({ where, select: { id: true } })).map(({ id }) => id))
  return schedules.filter(({ missionId }) => !archived.has(missionId))
}
