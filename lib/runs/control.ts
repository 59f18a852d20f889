import { audit, type Change } from '@/lib/audit/record'
import type { Actor } from '@/lib/core/actor'
import { enforce } from '@/lib/core/refusal'
import type { JsonObject } from '@/lib/core/schemas'
import type { Studio } from '@/lib/core/studio'
import type { Tx } from '@/lib/db/client'
import { saveRunChanges } from '@/lib/engine/changes'
import { findAndLockRun } from './find'
import { CLOSED, finish } from './life/finish'
import { askToStop } from './life/stop'
import { getRun } from './list'
import type { RunRow } from './row'
import { type RunStanding, whyNotRelease, whyNotStop } from './rules'
import type { RunDetail } from './schemas'
import { isFinal } from './states'

type Verb = 'requested' | 'stopped' | 'released' | 'approved' | 'rejected'

export function auditOfRun(
  run: Pick<RunRow, 'id' | 'workspaceId' | 'scheduleId'>,
  name: string,
  verb: Verb,
  details?: JsonObject,
): Change {
  const { workspaceId, id: subjectId, scheduleId } = run
  return { workspaceId, action: `run.${verb}`, subjectId, subjectName: name, details: { ...details, scheduleId } }
}

/** Does something to one run under its agent's lock, with the audit entry, and answers the run as it then is. */
export async function actOnRun(
  studio: Studio,
  actor: Actor,
  { id, verb, note }: { id: string; verb: Verb; note?: string },
  act: (tx: Tx, standing: RunStanding, now: Date) => Promise<void>,
): Promise<RunDetail> {
  await studio.db.$transaction(async (tx) => {
    const standing = await findAndLockRun(studio, tx, actor, id)
    const now = studio.clock.now()
    await act(tx, standing, now)
    await audit(tx, actor, now, [auditOfRun(standing.run, standing.agent.displayName, verb, { note })])
  })
  studio.nudge()
  return getRun(studio, actor, { id })
}

export function stopRun(studio: Studio, actor: Actor, { id }: { id: string }): Promise<RunDetail> {
  return actOnRun(studio, actor, { id, verb: 'stopped' }, (tx, standing, now) => {
    enforce(whyNotStop(standing))
    const { run } = standing
    return saveRunChanges(studio, tx, [{ run, patch: askToStop(run, 'stopped', now) }], now)
  })
}

export function releaseRun(studio: Studio, actor: Actor, { id }: { id: string }): Promise<RunDetail> {
  return actOnRun(studio, actor, { id, verb: 'released' }, (tx, standing, now) => {
    enforce(whyNotRelease(standing))
    const { run } = standing
    const patch = isFinal(run.state) ? CLOSED : finish('unknown', 'released', now)
    return saveRunChanges(studio, tx, [{ run, patch }], now)
  })
}
