import { DAY, HOUR, MINUTE } from '@/lib/base/time'
import { type Db, Prisma, type Tx } from '@/lib/db/client'
import { COST, IS_PRICED } from './cost-sql'
import { HAS_STARTED } from './selection-sql'
import { ADD_TAKEN_TO_USAGE } from './usage-tally-sql'

/**
 * The lengths of time that tallies cover, longest first. Only a whole workspace is tallied by the minute, since doing
 * so for each mission and schedule would take too many rows.
 */
export const WORKSPACE_GRAINS_MS = [DAY, HOUR, MINUTE]
export const SUBJECT_GRAINS_MS = [DAY, HOUR]

const DURATION_MS = Prisma.sql`greatest(0, date_part('epoch', "finishedAt" - "startedAt") * 1000)::bigint`

/** What one run adds to each column of a tally. */
const FIGURES = {
  runs: Prisma.sql`1`,
  started: Prisma.sql`${HAS_STARTED}::int`,
  metered: Prisma.sql`num_nonnulls(tokens)`,
  priced: Prisma.sql`${IS_PRICED}::int`,
  timed: Prisma.sql`num_nonnulls("finishedAt" - "startedAt")`,
  tokens: Prisma.sql`coalesce(tokens::numeric, 0)`,
  cost: Prisma.sql`coalesce(${COST}, 0)`,
  durationMs: DURATION_MS,
}

export type Figure = keyof typeof FIGURES

const FIGURE_NAMES = Object.keys(FIGURES) as Figure[]

export function eachFigure(write: (column: Prisma.Sql, name: Figure) => Prisma.Sql, separator = ', '): Prisma.Sql {
  return Prisma.join(
    FIGURE_NAMES.map((name) => write(Prisma.raw(`"${name}"`), name)),
    separator,
  )
}

/** The figures of a run or a delta, counted `weight` times. */
export function figuresSql(weight: Prisma.Sql): Prisma.Sql {
  return eachFigure((column, name) => Prisma.sql`${weight} * ${FIGURES[name]} AS ${column}`)
}

const KEY = Prisma.sql`"subjectId", "agentId", minutes, at, state, origin, reason, "missionId"`
const IS_EMPTY = eachFigure((column) => Prisma.sql`${column} = 0`, ' AND ')

function inMinutes(grainsMs: number[]): Prisma.Sql {
  return Prisma.raw(`ARRAY[${grainsMs.map((grainMs) => grainMs / MINUTE)}]`)
}

export async function hasDeltas(tx: Tx): Promise<boolean> {
  return (await tx.$executeRaw`SELECT FROM run_deltas LIMIT 1`) > 0
}

/**
 * One writer at a time, until the transaction ends. Returns false while another node has the lock. It is a statement
 * of its own, so that the next one sees all that the last writer did.
 */
export async function lockTallies(tx: Tx): Promise<boolean> {
  return (await tx.$executeRaw`SELECT WHERE pg_try_advisory_xact_lock(hashtext('run_tallies'))`) > 0
}

/** Adds rows of a workspace, a key and figures to their tallies, and returns where each is and whether it is empty. */
export function addToTalliesSql(rows: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    INSERT INTO run_tallies AS tally ("workspaceId", ${KEY}, ${eachFigure((column) => column)}) ${rows}
    ON CONFLICT (${KEY}) DO UPDATE
      SET ${eachFigure((column) => Prisma.sql`${column} = tally.${column} + excluded.${column}`)}
    RETURNING ctid AS place, ${IS_EMPTY} AS empty`
}

export async function deleteEmptyTallies(tx: Tx, places: string[] | null): Promise<void> {
  if (places) await tx.$executeRaw`DELETE FROM run_tallies WHERE ctid = ANY(${places}::text[]::tid[])`
}

/**
 * Moves the latest deltas into their tallies, so that a reader finds each in one place or the other. Returns how many
 * it moved, which is 0 while another node is moving them.
 */
export function moveDeltas(db: Db, limit: number): Promise<number> {
  return db.$transaction((tx) => moveDeltasWithin(tx, limit))
}

export async function moveDeltasWithin(tx: Tx, limit: number): Promise<number> {
  if (!(await lockTallies(tx))) return 0
  const [{ moved, emptied }] = await tx.$queryRaw<[{ moved: number; emptied: string[] | null }]>`
    WITH taken AS (
      DELETE FROM run_deltas WHERE ctid = ANY(ARRAY(SELECT ctid FROM run_deltas ORDER BY "dueAt" DESC LIMIT ${limit}))
      RETURNING *),
    usage AS (${ADD_TAKEN_TO_USAGE}),
    counted AS (
      SELECT "workspaceId", "agentId" AS agent, "missionId" AS mission, "scheduleId" AS schedule, "dueAt",
        state, origin, reason, ${figuresSql(Prisma.sql`sign`)} FROM taken),
    added AS (${addToTalliesSql(Prisma.sql`
      SELECT "workspaceId", ${KEY}, ${eachFigure((column) => Prisma.sql`sum(${column})`)}
      FROM counted,
        LATERAL (
          VALUES
            ("workspaceId", NULL, NULL, ${inMinutes(WORKSPACE_GRAINS_MS)}),
            ("workspaceId", agent, NULL, ${inMinutes(SUBJECT_GRAINS_MS)}),
            (mission, NULL, mission, ${inMinutes(SUBJECT_GRAINS_MS)}),
            (mission, agent, mission, ${inMinutes(SUBJECT_GRAINS_MS)}),
            (schedule, agent, mission, ${inMinutes(SUBJECT_GRAINS_MS)})
          UNION ALL
          SELECT "subjectId", NULL, NULL, ${inMinutes(SUBJECT_GRAINS_MS)} FROM tallied_missions WHERE "missionId" = mission
        ) subject("subjectId", "agentId", "missionId", grains),
        unnest(grains) AS minutes,
        LATERAL (SELECT date_bin(minutes * interval '1 minute', "dueAt", 'epoch') AS at) bin
      WHERE "subjectId" IS NOT NULL GROUP BY "workspaceId", ${KEY}`)})
    SELECT (SELECT count(*)::int FROM taken) AS moved, (SELECT array_agg(place::text) FROM added WHERE empty) AS emptied`
  await deleteEmptyTallies(tx, emptied)
  return moved
}
