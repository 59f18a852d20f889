import { keyBy } from 'es-toolkit'
import type { Tx } from '@/lib/db/client'
import type { AlertKind } from '@/lib/subjects/alerts/kinds'
import { type AlertEvent, raiseAlerts } from '@/lib/subjects/alerts/raise'
import type { StartRow } from '../row'
import { selectAttemptRows } from '../sql'
import type { RequestChange } from './row'

export function alertOfWait(kind: AlertKind, run: StartRow): AlertEvent {
  const { id: runId, workspaceId, agentId, missionId, scheduleId } = run
  return { kind, workspaceId, agentId, missionId, scheduleId, runId }
}

/** Tells the admins of an escalation, and the owners of a request that is open again as its answer did not arrive. */
export async function alertOfChanges(tx: Tx, changes: RequestChange[], now: Date): Promise<void> {
  const news = changes.flatMap(({ request: { runId, state }, patch }): { runId: string; kind: AlertKind }[] => {
    if (patch.escalated) return [{ runId, kind: 'request_escalated' }]
    return patch.state === 'open' && state !== 'open' ? [{ runId, kind: 'job_awaiting' }] : []
  })
  const runIds = news.map(({ runId }) => runId)
  const runs = keyBy(await selectAttemptRows(tx, runIds), ({ id }) => id)
  const events = news.map(({ runId, kind }) => alertOfWait(kind, runs[runId] as StartRow))
  await raiseAlerts(tx, now, events)
}
