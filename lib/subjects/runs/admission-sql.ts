import { later, MINUTE } from '@/lib/base/time'
import { type Agent, Prisma, type Tx } from '@/lib/db/client'
import { anyOf, selectRows } from '@/lib/db/rows'
import {
  CALLED_AGENT,
  type CalledAgent,
  conditionColumns,
  type StoredConditions,
} from '@/lib/subjects/agents/start-conditions'
import { MISSED_AFTER_MS } from './life/missed'
import type { EarlierRun } from './queue-order'
import type { RunRow } from './row'

export interface AgentFacts
  extends StoredConditions,
    Pick<Agent, 'timeoutSeconds' | 'approvalMode' | 'approvalExpirySeconds'> {
  /** How many of its runs count against `maxConcurrentTasks`. */
  active: number
  /** The mission of each suspended run that has its answers. */
  answeredIn: string[] | null
  queuedForRoom: number
  queuedManual: number
  waitingManual: number
  actionsLastMinute: number
}

export type Sibling = Pick<RunRow, 'id' | 'scheduleId' | 'state' | 'dueAt' | 'checkAt'> &
  Partial<Pick<RunRow, 'reason' | 'waitsFor'>>

export function selectCalledAgents(tx: Tx, ids: Iterable<string>): Promise<CalledAgent[]> {
  return tx.$queryRaw`
    SELECT ${CALLED_AGENT} FROM agents a JOIN workspaces w ON w.id = a."workspaceId"
    WHERE a.id = ANY(${[...new Set(ids)]}::uuid[])`
}

export function selectAgentFacts(tx: Tx, agentIds: Iterable<string>, now: Date): Promise<AgentFacts[]> {
  const ids = [...new Set(agentIds)]
  return tx.$queryRaw`
    SELECT ${conditionColumns(now)}, a."timeoutSeconds", a."approvalMode", a."approvalExpirySeconds",
      coalesce(load.active, 0) AS active, load."answeredIn",
      coalesce(load.room, 0) AS "queuedForRoom",
      coalesce(load.manual, 0) AS "queuedManual", coalesce(load.waiting, 0) AS "waitingManual",
      (SELECT count(*)::int FROM agent_actions
        WHERE "agentId" = a.id AND at > ${later(now, -MINUTE)} AND at <= ${later(now, MINUTE)}) AS "actionsLastMinute"
    FROM agents a
    JOIN workspaces w ON w.id = a."workspaceId"
    LEFT JOIN (
      SELECT "agentId",
        count(*) FILTER (WHERE state NOT IN ('queued', 'pending_approval') AND NOT "placeFreed")::int AS active,
        json_agg("missionId") FILTER (WHERE reason = 'resuming') AS "answeredIn",
        count(*) FILTER (WHERE state = 'queued' AND coalesce(reason, 'no_capacity') = 'no_capacity'
          AND coalesce("checkAt" > ${now}, true))::int AS room,
        count(*) FILTER (WHERE state = 'queued' AND origin = 'manual' AND reason IS DISTINCT FROM 'overlap')::int AS manual,
        count(*) FILTER (WHERE state IN ('queued', 'pending_approval') AND origin = 'manual')::int AS waiting
      FROM runs WHERE open AND state <> 'planned' AND ${anyOf('agentId', ids)} GROUP BY "agentId"
    ) load ON load."agentId" = a.id
    WHERE a.id = ANY(${ids}::uuid[])`
}

/**
 * The open scheduled runs of these schedules. Planned ones are included only if overdue, to keep a backlog in order.
 */
export function selectSiblings(tx: Tx, scheduleIds: string[], now: Date): Promise<Sibling[]> {
  return selectRows<Sibling>(
    tx,
    'runs',
    ['id', 'scheduleId', 'state', 'dueAt', 'checkAt', 'reason', 'waitsFor'],
    Prisma.sql`open AND ${anyOf('scheduleId', scheduleIds)} AND origin = 'schedule'
      AND (state <> 'planned' OR "dueAt" < ${later(now, -MISSED_AFTER_MS)})`,
  )
}

// Runs that wait for their own schedule are woken by the end of the run ahead, not by the queue.
export const IN_QUEUE = Prisma.sql`state = 'queued' AND reason IS DISTINCT FROM 'overlap'`

/** The run of the slot before each of these runs, by the later one's id. */
export async function selectPreviousRuns(tx: Tx, ids: string[]): Promise<Map<string, EarlierRun>> {
  if (ids.length === 0) return new Map()
  const rows = await tx.$queryRaw<(EarlierRun & { id: string })[]>`
    SELECT due.id, previous.* FROM runs due, LATERAL (
      SELECT reason, "dueAt", "waitingSince", "passedOverAt" FROM runs
      WHERE "scheduleId" = due."scheduleId" AND "scheduledFor" < due."scheduledFor"
      ORDER BY "scheduledFor" DESC LIMIT 1
    ) previous WHERE due.id = ANY(${ids}::uuid[])`
  return new Map(rows.map((row) => [row.id, row]))
}

/** Moves each schedule's oldest waiting run into its agent's queue, if it was waiting for the run ahead to end. */
export async function wakeOverlapWaiters(tx: Tx, scheduleIds: string[]): Promise<number> {
  return tx.$executeRaw`
    UPDATE runs SET reason = NULL WHERE id = ANY(ARRAY(
      SELECT id FROM (
        SELECT DISTINCT ON ("scheduleId") id, reason FROM runs
        WHERE open AND ${anyOf('scheduleId', scheduleIds)} AND origin = 'schedule' AND state = 'queued'
        ORDER BY "scheduleId", "dueAt"
      ) oldest WHERE reason = 'overlap'))`
}

export const QUEUE_IS_WAITING = Prisma.sql`(SELECT true FROM runs WHERE ${IN_QUEUE} ORDER BY "agentId" LIMIT 1)`
