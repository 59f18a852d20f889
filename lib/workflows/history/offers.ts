import { isEqual } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { say } from '@/lib/base/phrase'
import type { JsonObject } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { Schedule, Tx } from '@/lib/db/client'
import { openGates } from '@/lib/subjects/runs/gates'
import type { RunRow } from '@/lib/subjects/runs/row'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { isFinal, isWaiting } from '@/lib/subjects/runs/states'
import { visibleTo } from '@/lib/subjects/schedules/find'

/** Returns the run's schedule, or null if it has none, or that was deleted or moved out of the actor's sight. */
export async function findScheduleOf(
  tx: Tx,
  actor: Actor,
  { scheduleId: id }: RunRow,
): Promise<Pick<Schedule, 'id' | 'input'> | null> {
  return id ? tx.schedule.findFirst({ where: { ...visibleTo(actor), id }, select: { id: true, input: true } }) : null
}

/** What Run again could use in place of the run's own input, or what has made a waiting run's input out of date. */
export async function otherInputOf(tx: Tx, actor: Actor, run: RunRow): Promise<RunDetail['scheduleInput']> {
  const schedule = isFinal(run.state) || isWaiting(run.state) ? await findScheduleOf(tx, actor, run) : null
  return schedule && !isEqual(schedule.input, run.input) ? (schedule.input as JsonObject) : null
}

/** Puts the run through admission as if it were approved, and stores nothing. */
export async function outcomeOfApproval(
  studio: Studio,
  { locale }: Actor,
  run: RunRow,
): Promise<RunDetail['ifApproved']> {
  if (run.state !== 'pending_approval') return null
  const approved = { ...run, approved: true }
  const gates = await openGates(studio, studio.db, [approved], studio.clock.now())
  const { state, reason } = { ...approved, ...gates.consider(approved) }
  const cause = reason && say(locale, `reasons.label.${reason}`)
  const warning = cause && say(locale, isFinal(state) ? 'approvals.warning.ends' : 'approvals.warning.waits', { cause })
  return { state, reason, warning }
}
