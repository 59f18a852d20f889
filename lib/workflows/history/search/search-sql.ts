import { Prisma, type Tx } from '@/lib/db/client'
import type { RunRow } from '@/lib/subjects/runs/row'
import type { RunReason } from '@/lib/subjects/runs/states'
import { allOf, inOwnMissionsSql, type RunSelection, selectionSql } from '../selection-sql'
import { ANY_BLOCK } from './lexemes'

export type Position = Pick<RunRow, 'dueAt' | 'id'>

/** The part of the history in which to look, and how many of its latest hits are wanted. */
export interface Range {
  since?: Date
  before?: Position
  limit: number
}

export interface SearchedBlock {
  id: number
  /** When its latest run was due. */
  last: Date
  runs: number
}

/** Clauses of a tsquery. A block is read only if it has a run that matches the `rare` ones, which is quick to tell. */
export interface Query {
  all: string[]
  rare: string[]
}

function matchesSql(clauses: string[], block: Prisma.Sql): Prisma.Sql {
  const query = clauses.map((clause) => `(${clause})`).join(' & ')
  return Prisma.sql`words @@ replace(${query}, ${ANY_BLOCK}, ${block}::text)::tsquery`
}

/** It counts, because for EXISTS the planner would scan the table in the hope of an early match. */
function hasMatchSql(clauses: string[], block: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(SELECT count(*) > 0 FROM run_words WHERE ${matchesSql(clauses, block)})`
}

/** For each set of clauses, whether one run of the block matches them all. */
export async function selectMatched(tx: Tx, sets: string[][], { id }: SearchedBlock): Promise<boolean[]> {
  const tests = sets.map((clauses) => hasMatchSql(clauses, Prisma.sql`${String(id)}`))
  const [{ matched }] = await tx.$queryRaw<[{ matched: boolean[] }]>`SELECT ARRAY[${Prisma.join(tests)}] AS matched`
  return matched
}

function inRange({ to }: RunSelection, { since, before }: Range): Prisma.Sql {
  return allOf(
    since && Prisma.sql`"dueAt" >= ${since}`,
    to && Prisma.sql`"dueAt" <= ${to}`,
    before && Prisma.sql`("dueAt", id) < (${before.dueAt}, ${before.id}::uuid)`,
  )
}

/** Those that may hold a run in the range, latest first. */
export function selectBlocks(
  tx: Tx,
  { workspaceId, to }: RunSelection,
  { since, before }: Range,
): Promise<SearchedBlock[]> {
  return tx.$queryRaw`
    SELECT id, last, runs FROM search_blocks WHERE ${allOf(
      Prisma.sql`"workspaceId" = ${workspaceId}::uuid`,
      since && Prisma.sql`last >= ${since}`,
      to && Prisma.sql`first <= ${to}`,
      before && Prisma.sql`first <= ${before.dueAt}`,
    )} ORDER BY last DESC, id DESC`
}

/**
 * Reads the blocks in their order, and stops after the one that brings the hits to the limit. `read` says how many
 * blocks that took. OFFSET 0 keeps the order of work: the index, then the sort, and only then the few runs needed.
 */
export function selectHits(
  tx: Tx,
  selection: RunSelection,
  { all, rare }: Query,
  blocks: SearchedBlock[],
  range: Range,
): Promise<(Position & { read: number })[]> {
  const block = Prisma.sql`number`
  return tx.$queryRaw`
    SELECT hit.*, read::int FROM unnest(${blocks.map(({ id }) => id)}::int[]) WITH ORDINALITY AS blocks(number, read), LATERAL (
      SELECT id, "dueAt" FROM (
        SELECT * FROM (
          SELECT "runId" AS id, "dueAt", "missionId", origin FROM run_words
          WHERE ${allOf(rare.length > 0 && hasMatchSql(rare, block), matchesSql(all, block))}) found
        WHERE ${inRange(selection, range)} AND (${inOwnMissionsSql(selection)} OR origin = 'manual')
        ORDER BY "dueAt" DESC, id DESC OFFSET 0) sorted
      WHERE (SELECT ${selectionSql(selection)} FROM runs WHERE runs.id = sorted.id)
      ORDER BY "dueAt" DESC, id DESC LIMIT ${range.limit}) hit
    ORDER BY blocks.read FETCH FIRST (${range.limit}::int) ROWS WITH TIES`
}

/** Those of the reasons that any run of the workspace has. */
export async function selectUsedReasons(tx: Tx, workspaceId: string, reasons: RunReason[]): Promise<RunReason[]> {
  if (reasons.length === 0) return []
  const used = await tx.$queryRaw<{ reason: RunReason }[]>`
    SELECT used.reason FROM unnest(${reasons}::text[]) AS asked, LATERAL (
      SELECT reason FROM runs WHERE "workspaceId" = ${workspaceId}::uuid AND reason = asked
      ORDER BY "dueAt" DESC, id DESC LIMIT 1) used`
  return used.map(({ reason }) => reason)
}

/** The latest runs that ended for this reason. */
export function selectEndedFor(tx: Tx, selection: RunSelection, reason: RunReason, range: Range): Promise<Position[]> {
  const narrowed = { ...selection, outcomes: [...selection.outcomes, { reason }] }
  return tx.$queryRaw`
    SELECT id, "dueAt" FROM runs
    WHERE ${selectionSql(narrowed)} AND ${inRange(selection, range)} AND ("finishedAt" IS NULL) IS FALSE
    ORDER BY "dueAt" DESC, id DESC LIMIT ${range.limit}`
}
