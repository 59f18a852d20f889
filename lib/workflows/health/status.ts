import { later, MINUTE, SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Node, Tx } from '@/lib/db/client'
import { MISSED_AFTER_MS } from '@/lib/subjects/runs/life/missed'
import { type Progress, selectProgress } from './due-times'

export const HEARTBEAT_MS = 5 * SECOND
const SILENT_AFTER_MS = 4 * HEARTBEAT_MS
const STALLED_AT_LAG_MS = MINUTE
const FORGOTTEN_AFTER_MS = 10 * MINUTE

export interface Heartbeat {
  heartbeatAt: Date | null
  /** How long the oldest slot that is due has gone without being looked at. */
  lagMs: number
}

export interface NodeHealth extends Heartbeat {
  /** Its loops that make no progress. */
  stalled: string[]
}

export interface EngineStatus extends Heartbeat {
  healthy: boolean
  nodes: (Omit<Node, 'stopped'> & { alive: boolean })[]
}

function isAlive(heartbeatAt: Date | null, now: Date): boolean {
  return heartbeatAt !== null && now.getTime() - heartbeatAt.getTime() < SILENT_AFTER_MS
}

export function isHealthy({ heartbeatAt, lagMs }: Heartbeat, now: Date): boolean {
  return isAlive(heartbeatAt, now) && lagMs < STALLED_AT_LAG_MS
}

export function lagOf({ nextSlotAt, oldestPlannedAt }: Progress, now: Date): number {
  return Math.max(0, ...[nextSlotAt, oldestPlannedAt].map((due) => (due ? now.getTime() - due.getTime() : 0)))
}

/** Of all nodes together, as the database shows it. */
export async function readEngineStatus({ db, clock }: Studio): Promise<EngineStatus> {
  const [progress, nodes] = await Promise.all([
    selectProgress(db),
    db.node.findMany({ where: { stopped: false }, omit: { stopped: true }, orderBy: { id: 'asc' } }),
  ])
  const now = clock.now()
  const heartbeat = { heartbeatAt: progress.latestHeartbeatAt, lagMs: lagOf(progress, now) }
  const living = nodes.filter((node) => isAlive(node.heartbeatAt, now))
  return {
    ...heartbeat,
    healthy: isHealthy(heartbeat, now) && !(living.length > 0 && living.every(({ stalled }) => stalled.length > 0)),
    nodes: nodes.map((node) => ({ ...node, alive: isAlive(node.heartbeatAt, now) })),
  }
}

/**
 * For a node that has not armed its engine yet. It waits for a new heartbeat, since a recent one may be its own, from
 * before a crash.
 */
export async function isAnotherNodeRunning({ db, clock }: Studio): Promise<boolean> {
  const beatSince = async (gt: Date): Promise<boolean> =>
    (await db.node.count({ where: { stopped: false, heartbeatAt: { gt } } })) > 0
  const now = clock.now()
  if (!(await beatSince(later(now, -SILENT_AFTER_MS)))) return false
  await clock.sleep(2 * HEARTBEAT_MS, new AbortController().signal)
  return beatSince(now)
}

export function storeHeartbeat({ db }: Studio, node: Omit<Node, 'stopped'>): Promise<void> {
  return upsertNode(db, node, later(node.heartbeatAt, -FORGOTTEN_AFTER_MS))
}

/** When the last engine fell silent, if that is long enough ago for slots to count as missed. */
export function outageSince(latestHeartbeatAt: Date | null, now: Date): Date | null {
  const since = latestHeartbeatAt && later(latestHeartbeatAt, HEARTBEAT_MS)
  return since && later(since, MISSED_AFTER_MS) < now ? since : null
}

/** Also forgets the other nodes that have been silent since `forgetBefore`. */
async function upsertNode(tx: Tx, node: Omit<Node, 'stopped'>, forgetBefore: Date): Promise<void> {
  await tx.$executeRaw`
    WITH forgotten AS (DELETE FROM nodes WHERE "heartbeatAt" < ${forgetBefore} AND id <> ${node.id}::uuid)
    INSERT INTO nodes (id, host, "startedAt", "heartbeatAt", stalled)
    VALUES (${node.id}::uuid, ${node.host}, ${node.startedAt}, ${node.heartbeatAt}, ${node.stalled}::text[])
    ON CONFLICT (id) DO UPDATE SET "heartbeatAt" = excluded."heartbeatAt", stalled = excluded.stalled`
}
