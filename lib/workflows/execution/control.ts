import type { Actor } from '@/lib/base/actor'
import { enforce } from '@/lib/base/refusal'
import type { JsonObject } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { audit, type Change } from '@/lib/subjects/audit/record'
import { CLOSED, finish } from '@/lib/subjects/runs/life/finish'
import { askToStop } from '@/lib/subjects/runs/life/stop'
import type { RunRow } from '@/lib/subjects/runs/row'
import { type RunAccess, whyNotRelease, whyNotStop } from '@/lib/subjects/runs/rules'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { isFinal } from '@/lib/subjects/runs/states'
import { findAndLockRun } from '@/lib/workflows/history/find'
import { getRun } from '@/lib/workflows/history/list'
import { saveRunChanges } from './save-changes'

type Verb = 'requested' | 'stopped' | 'released' | 'approved' | 'rejected' | 'result_sent'

export function auditOfRun(
  run: Pick<RunRow, 'id' | 'workspaceId' | 'scheduleId'>,
  name: string,
  verb: Verb,
  details?: JsonObject,
): Change {
  const { workspaceId, id: subjectId, scheduleId } = run
  return { workspaceId, action: `run.${verb}`, subjectId, subjectName: name, details: { ...details, scheduleId } }
}

/** Does something to one run under its agent's lock, with the audit entry, and returns the run as it then is. */
export async function actOnRun(
  studio: Studio,
  actor: Actor,
  { id, verb, note }: { id: string; verb: Verb; note?: string },
  act: (tx: Tx, access: RunAccess<RunRow>, now: Date) => Promise<void>,
): Promise<RunDetail> {
  await studio.db.$transaction(async (tx) => {
    const access = await findAndLockRun(studio, tx, actor, id)
    const now = studio.clock.now()
    await act(tx, access, now)
    await audit(tx, actor, now, [auditOfRun(access.run, access.agent.displayName, verb, { note })])
  })
  studio.wake()
  return getRun(studio, actor, { id })
}

export function stopRun(studio: Studio, actor: Actor, { id }: { id: string }): Promise<RunDetail> {
  return actOnRun(studio, actor, { id, verb: 'stopped' }, (tx, access, now) => {
    enforce(whyNotStop(access))
    const { run } = access
    const signed = run.stoppedAt ? {} : { stoppedBy: actor.name, stoppedAt: now }
    return saveRunChanges(studio, tx, [{ run, patch: { ...askToStop(run, 'stopped', now), ...signed } }], now)
  })
}

export function releaseRun(studio: Studio, actor: Actor, { id }: { id: string }): Promise<RunDetail> {
  return actOnRun(studio, actor, { id, verb: 'released' }, (tx, access, now) => {
    enforce(whyNotRelease(access))
    const { run } = access
    const patch = isFinal(run.state) ? CLOSED : finish('unknown', 'released', now)
    return saveRunChanges(studio, tx, [{ run, patch }], now)
  })
}
