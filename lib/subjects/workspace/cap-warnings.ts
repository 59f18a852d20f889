import type { Tx } from '@/lib/db/client'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { lockMonths, markMonth, selectCapMonths } from './cap-sql'
import { type CapMonth, capAlerts } from './caps'

/** Alerts people to what has become true of a cap. Its month must be locked. */
export async function warnOfCap(tx: Tx, before: CapMonth | undefined, after: CapMonth, now: Date): Promise<void> {
  const { workspaceId, subjectId, cap } = after
  const kinds = capAlerts(before, after, now)
  const missionId = subjectId === workspaceId ? undefined : subjectId
  await raiseAlerts(
    tx,
    now,
    kinds.map((kind) => ({ kind, workspaceId, missionId })),
  )
  if (kinds.includes('cap_forecast')) await markMonth(tx, subjectId, { forecastOver: cap }, now)
}

/**
 * Gives a workspace, or one of its missions, another cap or none. The workspace's agents must be locked, so that no
 * start or model call is being judged by the old one.
 */
export async function storeCap(
  tx: Tx,
  { workspaceId, missionId }: { workspaceId: string; missionId?: string },
  maxCostPerMonth: number | null,
  now: Date,
): Promise<void> {
  const id = missionId ?? workspaceId
  await lockMonths(tx, [id], now)
  const [before] = await selectCapMonths(tx, [id], now)
  const change = { where: { id }, data: { maxCostPerMonth } }
  await (missionId ? tx.mission.update(change) : tx.workspace.update(change))
  const [after] = await selectCapMonths(tx, [id], now)
  if (after) await warnOfCap(tx, before, after, now)
}
