import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import type { RunRow } from '@/lib/subjects/runs/row'
import { allOf } from '../selection-sql'
import type { IndexedRun } from './lexemes'

/** The same condition is in the triggers that fill `search_queue`. */
const IS_SEARCHABLE = Prisma.sql`("finishedAt" IS NOT NULL AND num_nonnulls(result, detail) > 0)`

export type QueuedRun = IndexedRun & Pick<RunRow, 'id' | 'workspaceId' | 'dueAt'>

export interface Pending {
  /** Runs have ended that the index lacks. */
  queued: boolean
  /** It lacks some of the runs that were stored before it existed. */
  backlog: boolean
}

function inWorkspace(workspaceId?: string): Prisma.Sql {
  return allOf(workspaceId && Prisma.sql`"workspaceId" = ${workspaceId}::uuid`)
}

export async function selectPending(tx: Tx, workspaceId?: string): Promise<Pending> {
  const [pending] = await tx.$queryRaw<[Pending]>`
    SELECT EXISTS (SELECT FROM search_queue WHERE ${inWorkspace(workspaceId)}) AS queued,
      EXISTS (SELECT FROM search_backlogs WHERE ${inWorkspace(workspaceId)}) AS backlog`
  return pending
}

/** One writer at a time, until the transaction ends. A commit that is lost also puts its runs back in the queue. */
export async function lockIndex(tx: Tx): Promise<void> {
  await tx.$executeRaw`
    SELECT set_config('synchronous_commit', 'off', true) FROM pg_advisory_xact_lock(hashtext('run_words'))`
}

/** Queues the next of one workspace's stored runs, newest first. */
export async function queueBacklog(tx: Tx, limit: number): Promise<void> {
  await tx.$executeRaw`
    WITH backlog AS (SELECT * FROM search_backlogs ORDER BY "dueAt" DESC LIMIT 1),
    next AS (
      SELECT run.* FROM backlog, LATERAL (
        SELECT id, "workspaceId", "dueAt", ${IS_SEARCHABLE} AS searchable FROM runs
        WHERE "workspaceId" = backlog."workspaceId" AND ("dueAt", id) < (backlog."dueAt", backlog."runId")
        ORDER BY "dueAt" DESC, id DESC LIMIT ${limit}) run),
    queued AS (INSERT INTO search_queue ("runId", "workspaceId") SELECT id, "workspaceId" FROM next WHERE searchable),
    moved AS (
      UPDATE search_backlogs stored SET "dueAt" = reached."dueAt", "runId" = reached.id
      FROM (SELECT * FROM next ORDER BY "dueAt", id LIMIT 1) reached WHERE stored."workspaceId" = reached."workspaceId")
    DELETE FROM search_backlogs WHERE "workspaceId" = (SELECT "workspaceId" FROM backlog) AND NOT EXISTS (SELECT FROM next)`
}

/** Takes runs from the queue and out of the index, and returns those that belong in it. It takes at least one. */
export async function takeQueued(
  tx: Tx,
  most: { runs: number; bytes: number },
  workspaceId?: string,
): Promise<QueuedRun[]> {
  const taken = await tx.$queryRaw<{ runId: string }[]>`
    DELETE FROM search_queue WHERE ctid = ANY(ARRAY(
      SELECT place FROM (
        SELECT place, sum(bytes) OVER (ROWS UNBOUNDED PRECEDING) - bytes AS before FROM (
          SELECT ctid AS place, coalesce((
            SELECT coalesce(octet_length(result), 0) + coalesce(octet_length(detail), 0) FROM runs WHERE id = "runId"), 0) AS bytes
          FROM search_queue WHERE ${inWorkspace(workspaceId)} LIMIT ${most.runs}) queued) sized
      WHERE before < ${most.bytes}))
    RETURNING "runId"`
  const ids = taken.map(({ runId }) => runId)
  // The lock keeps retention from deleting a run before its words are stored.
  const runs = await tx.$queryRaw<QueuedRun[]>`
    SELECT id, "workspaceId", "dueAt", "agentId", "missionId", "scheduleId", "actorId", origin, state, reason, result, detail
    FROM runs WHERE ${anyOf('id', ids)} AND ${IS_SEARCHABLE} IS TRUE FOR KEY SHARE`
  await tx.$executeRaw`DELETE FROM run_words WHERE ${anyOf('runId', ids)}`
  return runs
}

/** The workspace's block of that day that has room, or else a new one. */
export async function selectOpenBlock(tx: Tx, workspaceId: string, day: Date, size: number): Promise<number> {
  const [{ id }] = await tx.$queryRaw<[{ id: number }]>`
    SELECT coalesce(max(id), (SELECT max(id) + 1 FROM search_blocks), 1) AS id FROM search_blocks
    WHERE ${inWorkspace(workspaceId)} AND last >= ${day} AND last < ${day}::timestamptz + interval '24 hours' AND runs < ${size}`
  return id
}

export interface RunWords extends Pick<RunRow, 'id' | 'dueAt' | 'missionId' | 'origin'> {
  lexemes: string
}

export async function insertWords(tx: Tx, workspaceId: string, block: number, rows: RunWords[]): Promise<void> {
  await tx.$executeRaw`
    WITH added AS (
      INSERT INTO run_words ("runId", "dueAt", "missionId", origin, block, words)
      SELECT id, "dueAt", "missionId", origin, ${block}::int, array_to_tsvector(string_to_array(lexemes, ' '))
      FROM json_to_recordset(${JSON.stringify(rows)}::json)
        AS given(id uuid, "dueAt" timestamptz, "missionId" uuid, origin "RunOrigin", lexemes text)
      RETURNING "dueAt")
    INSERT INTO search_blocks AS stored (id, "workspaceId", first, last, runs)
    SELECT ${block}::int, ${workspaceId}::uuid, min("dueAt"), max("dueAt"), count(*) FROM added
    ON CONFLICT (id) DO UPDATE SET first = least(stored.first, excluded.first), last = greatest(stored.last, excluded.last),
      runs = stored.runs + excluded.runs`
}

/** GIN gathers new entries in a list that every look has to read, and merges them much faster together than one by one. */
export async function mergeNewWords(tx: Tx): Promise<void> {
  await tx.$executeRaw`SELECT gin_clean_pending_list('run_words_words_idx')`
}

/** Those that retention has emptied. */
export async function deleteEmptyBlocks(tx: Tx): Promise<void> {
  await lockIndex(tx)
  await tx.$executeRaw`
    DELETE FROM search_blocks WHERE (SELECT block FROM run_words WHERE block = id ORDER BY block LIMIT 1) IS NULL`
}
