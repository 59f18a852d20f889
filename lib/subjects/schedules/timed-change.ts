import { keyBy } from 'es-toolkit'
import { later } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { audit, ENGINE } from '@/lib/subjects/audit/record'
import { changeSchedules, NOT_PAUSED, pausedFor, type ScheduleChange } from './change'
import { endOf } from './forecast'
import { auditOf } from './notices'
import { type ScheduleRow, selectSchedules } from './row'

type TimedChange<Row> = ScheduleChange<Row> & { verb: 'ended' | 'resumed' | 'paused' }

/** Reads schedules as they are at `now`, in order to change them. Their agents must be locked. */
export async function loadCurrentSchedules(
  studio: Studio,
  tx: Tx,
  column: 'id' | 'agentId',
  ids: Iterable<string>,
  now: Date,
): Promise<ScheduleRow[]> {
  return applyTimedChanges(studio, tx, await selectSchedules(tx, column, ids), now)
}

/**
 * Ends the pauses and the schedules whose time has come, and returns all the schedules as they then are. Whoever reads
 * schedules under their agents' locks calls this, so no decision depends on whether the engine got there first.
 */
export async function applyTimedChanges<Row extends ScheduleRow>(
  studio: Studio,
  tx: Tx,
  schedules: Row[],
  now: Date,
): Promise<Row[]> {
  const changes = schedules.flatMap((schedule) => timedChange(schedule, now) ?? [])
  if (changes.length === 0) return schedules
  const changed = keyBy(await changeSchedules(studio, tx, changes, now), ({ id }) => id)
  await audit(
    tx,
    ENGINE,
    now,
    changes.map(({ schedule, verb, patch }) => auditOf(schedule, verb, { reason: patch.pauseReason ?? undefined })),
  )
  // A schedule whose pause has ended may have reached its own end as well.
  const current = schedules.map((schedule) => changed[schedule.id] ?? schedule)
  return applyTimedChanges(studio, tx, current, now)
}

/** The first change that was set for an instant which has now come: the end of a pause, or of the schedule. */
function timedChange<Row extends ScheduleRow>(schedule: Row, now: Date): TimedChange<Row> | null {
  const { pausedUntil, withdrawnAt, state } = schedule
  const endsAt = endOf(schedule)
  if (pausedUntil && pausedUntil <= now && !(endsAt && endsAt < pausedUntil)) {
    // A slot at the very end of a pause runs.
    const since = later(pausedUntil, -1)
    return withdrawnAt
      ? { schedule, since, timed: true, verb: 'paused', patch: pausedFor('capability_withdrawn', withdrawnAt) }
      : { schedule, since, timed: true, verb: 'resumed', patch: { ...NOT_PAUSED, state: 'active' } }
  }
  if (!endsAt || endsAt > now || state === 'ended') return null
  return { schedule, since: endsAt, timed: true, verb: 'ended', patch: { ...NOT_PAUSED, state: 'ended' } }
}
