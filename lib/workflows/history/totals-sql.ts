import { difference, minBy } from 'es-toolkit'
import { MINUTE } from '@/lib/base/time'
import { type Db, Prisma, type Tx } from '@/lib/db/client'
import { anyOf, columnList } from '@/lib/db/rows'
import type { RunState } from '@/lib/subjects/runs/states'
import { TIMING_THEN } from '@/lib/subjects/schedules/forecast-sql'
import { RHYTHM_COLUMNS, type Rhythm } from '@/lib/subjects/schedules/slots'
import { selectTalliedMissions } from './member-tally-sql'
import {
  allOf,
  askedForSql,
  inOwnMissionsSql,
  matchSql,
  outcomeSql,
  type RunSelection,
  selectionSql,
} from './selection-sql'
import { eachFigure, type Figure, figuresSql, SUBJECT_GRAINS_MS, WORKSPACE_GRAINS_MS } from './tally-sql'

/** From one instant up to but not including another, in milliseconds. */
export interface Span {
  from: number
  to: number
}

/** A span that is read from the tallies of one grain, or from the runs themselves when it has none. */
export interface Piece extends Span {
  grainMs: number | null
}

export function grainsOf({ member, agentId, missionId, scheduleId }: RunSelection): number[] {
  return member || agentId || missionId || scheduleId ? SUBJECT_GRAINS_MS : WORKSPACE_GRAINS_MS
}

export function instants(times: number[]): Prisma.Sql {
  return Prisma.sql`${times.map((time) => new Date(time).toISOString())}::timestamptz[]`
}

/** Runs a query once for each piece. OFFSET 0 stops PostgreSQL from flattening it, so each is one index range scan. */
function inEach(pieces: Piece[], query: Prisma.Sql): Prisma.Sql {
  const minutes = pieces.map(({ grainMs }) => (grainMs ?? 0) / MINUTE)
  return Prisma.sql`
    SELECT found.* FROM unnest(
      ${instants(pieces.map(({ from }) => from))}, ${instants(pieces.map(({ to }) => to))}, ${minutes}::int[]
    ) piece(since, until, grain), LATERAL (${query} OFFSET 0) found`
}

/** The selection's totals are the tallies of the `added` subjects minus those of the `subtracted` ones. */
interface Subjects {
  added: string[]
  subtracted: string[]
}

/**
 * A member's totals are the sum of their missions', or the workspace's less those of the other missions, or their own
 * tallies with what these lack or have too much. The way with the fewest subjects is taken.
 */
async function subjectsOf(tx: Tx, selection: RunSelection): Promise<Subjects> {
  const { workspaceId, member, agentId, missionId, scheduleId } = selection
  const only = scheduleId || missionId
  if (only || !member) return { added: [only || workspaceId], subtracted: [] }
  const { userId, missionIds } = member
  const others = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM missions WHERE "workspaceId" = ${workspaceId}::uuid AND NOT ${anyOf('id', missionIds)}
    LIMIT ${missionIds.length}`
  const ways = [
    { added: missionIds, subtracted: [] },
    { added: [workspaceId], subtracted: others.map(({ id }) => id) },
  ]
  // A member's own tallies do not tell agents apart.
  const tallied = agentId ? [] : await selectTalliedMissions(tx, workspaceId, userId)
  if (tallied[0]) {
    const held = tallied.map((each) => each.missionId)
    ways.push({
      added: [tallied[0].subjectId, ...difference(missionIds, held)],
      subtracted: difference(held, missionIds),
    })
  }
  return minBy(ways, ({ added, subtracted }) => added.length + subtracted.length) as Subjects
}

/** How many missions' tallies a member's total reads. None if they own every mission, as the workspace's then serve. */
export async function countMissionsRead(tx: Tx, selection: RunSelection): Promise<number> {
  if (!selection.member) return 0
  const { added, subtracted } = await subjectsOf(tx, selection)
  return added[0] === selection.workspaceId ? subtracted.length : added.length
}

function tallySql(selection: RunSelection, subjectIds: string[], sign: '+' | '-'): Prisma.Sql {
  const { workspaceId, agentId, missionId, scheduleId, started } = selection
  const figures = eachFigure(
    (column, name) => Prisma.sql`${Prisma.raw(sign)}${started && name === 'runs' ? Prisma.sql`started` : column}`,
  )
  return Prisma.sql`
    SELECT tally.* FROM unnest(${subjectIds}::uuid[]) AS subject, LATERAL (
      SELECT at, at, state, ${figures} FROM run_tallies
      WHERE "subjectId" = subject AND minutes = grain AND at >= since AND at < until AND ${allOf(
        Prisma.sql`"workspaceId" = ${workspaceId}::uuid`,
        agentId && Prisma.sql`"agentId" = ${agentId}::uuid`,
        scheduleId && Prisma.sql`"agentId" = (SELECT "agentId" FROM schedules WHERE id = ${scheduleId}::uuid)`,
        !agentId && !scheduleId && Prisma.sql`"agentId" IS NULL`,
        missionId && anyOf('missionId', [missionId]),
        // A mission or schedule named in the request may be somebody else's, so the member's rights are checked here.
        (missionId || scheduleId) && inOwnMissionsSql(selection),
        outcomeSql(selection),
      )} OFFSET 0) tally`
}

/** Rows of figures that count each selected run once: tallies and deltas where there are any, and runs for the rest. */
async function sourcesSql(tx: Tx, selection: RunSelection, pieces: Piece[]): Promise<Prisma.Sql> {
  const { added, subtracted } = await subjectsOf(tx, selection)
  const tallied = pieces.filter(({ grainMs }) => grainMs)
  const edges = pieces.filter(({ grainMs }) => !grainMs)
  const runs = Prisma.sql`
    SELECT "dueAt" AS first, greatest("dueAt", "missedThrough") AS last, state, ${figuresSql(Prisma.sql`"slotCount"`)}
    FROM runs`
  // No tally knows which runs a search finds.
  if (selection.ids) return Prisma.sql`(${runs} WHERE ${anyOf('id', selection.ids)}) sources`
  const deltas = Prisma.sql`SELECT "dueAt", "dueAt", state, ${figuresSql(Prisma.sql`sign`)} FROM run_deltas`
  const inPiece = Prisma.sql`${matchSql(selection)} AND ${inOwnMissionsSql(selection)} AND "dueAt" >= since AND "dueAt" < until`
  const isTallied = Prisma.sql`NOT open AND "missedThrough" IS NULL`
  const { from = new Date(0) } = selection
  const sources = [
    Prisma.sql`${runs} WHERE open AND "missedThrough" IS NULL AND ${selectionSql(selection)}`,
    Prisma.sql`${runs} WHERE ${isStretchSql(selection)}`,
    // A member's own starts in other people's missions have no tally.
    Prisma.sql`${runs} WHERE ${isTallied} AND ${askedForSql(selection)} AND NOT ${inOwnMissionsSql(selection)}
      AND "dueAt" >= ${from} AND ${selectionSql(selection)}`,
    inEach(edges, Prisma.sql`${runs} WHERE ${isTallied} AND ${inPiece}`),
    inEach(tallied, Prisma.sql`${deltas} WHERE ${inPiece}`),
    inEach(tallied, tallySql(selection, added, '+')),
    ...(subtracted.length > 0 ? [inEach(tallied, tallySql(selection, subtracted, '-'))] : []),
  ]
  return Prisma.sql`(${Prisma.join(sources, ' UNION ALL ')}) sources`
}

/** Matches the selected stretches of skipped slots. IS TRUE makes PostgreSQL use the index of stretches. */
function isStretchSql(selection: RunSelection): Prisma.Sql {
  const { workspaceId, from = new Date(0) } = selection
  return Prisma.sql`"workspaceId" = ${workspaceId}::uuid AND "missedThrough" >= ${from} AND (${selectionSql(selection)}) IS TRUE`
}

interface FirstAndLast {
  /** A tally counts as due when it begins. Null when nothing matches. */
  first: Date | null
  last: Date | null
  runs: number
}

export async function selectExtent(tx: Tx, selection: RunSelection, piece: Piece): Promise<FirstAndLast> {
  const [extent] = await tx.$queryRaw<[FirstAndLast]>`
    SELECT min(first) AS first, max(last) AS last, coalesce(sum(runs), 0)::float AS runs
    FROM (
      SELECT first, last, sum(runs) AS runs FROM ${await sourcesSql(tx, selection, [piece])}
      GROUP BY first, last HAVING sum(runs) <> 0) net`
  return extent
}

export interface StepFigures extends Record<Figure, number> {
  /** Counted from 0, which is the step between the first two bounds. */
  step: number
  state: RunState
}

/** The figures between each two bounds, less those of the stretches that cross one. No tally may cross a bound. */
export async function selectStepFigures(
  tx: Tx,
  selection: RunSelection,
  bounds: number[],
  pieces: Piece[],
): Promise<StepFigures[]> {
  // As JSON, since a decimal that is too large for a float would be an error in SQL.
  const [{ steps }] = await tx.$queryRaw<[{ steps: StepFigures[] }]>`
    SELECT coalesce(json_agg(figures), '[]') AS steps FROM (
      SELECT width_bucket(first, ${instants(bounds)}) - 1 AS step, state,
        ${eachFigure((column) => Prisma.sql`sum(${column}) AS ${column}`)}
      FROM ${await sourcesSql(tx, selection, pieces)}
      WHERE first = last OR width_bucket(first, ${instants(bounds)}) = width_bucket(last, ${instants(bounds)})
      GROUP BY 1, 2) figures`
  return steps
}

/** Rows that stand for the same slots of different schedules. */
export interface CrossingStretch extends Rhythm {
  /** The step in which the first slot was due, or -1 if that was before the first bound. */
  step: number
  state: RunState
  scheduledFor: Date
  missedThrough: Date
  slotCount: number
  rows: number
}

export function selectCrossingStretches(tx: Tx, selection: RunSelection, bounds: number[]): Promise<CrossingStretch[]> {
  return tx.$queryRaw`
    SELECT step - 1 AS step, runs.state, "scheduledFor", "missedThrough", "slotCount", timing.*, count(*)::int AS rows
    FROM (
      SELECT "scheduleId", "scheduledFor", "missedThrough", "slotCount", state, step
      FROM runs, width_bucket("dueAt", ${instants(bounds)}) AS step
      WHERE ${isStretchSql(selection)} AND step < width_bucket("missedThrough", ${instants(bounds)})) runs ${TIMING_THEN}
    GROUP BY 1, 2, 3, 4, 5, ${columnList(RHYTHM_COLUMNS, 'timing.')}`
}

export function inOneSnapshot<Result>(db: Db, read: (tx: Tx) => Promise<Result>): Promise<Result> {
  return db.$transaction(read, { isolationLevel: 'RepeatableRead' })
}
