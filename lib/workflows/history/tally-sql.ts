import { DAY, HOUR, MINUTE } from '@/lib/base/time'
import { Prisma, type Tx } from '@/lib/db/client'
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
 * Moves the latest deltas into their tallies, in one statement, so that a reader finds each in one place or the other.
 * Returns how many it moved, which is 0 while another node is moving them.
 */
export async function moveDeltas(tx: Tx, limit: number): Promise<number> {
  const [{ moved, emptied }] = await tx.$queryRaw<[{ moved: number; emptied: string[] | null }]>`
    WITH taken AS (
      DELETE FROM run_deltas
      WHERE (SELECT pg_try_advisory_xact_lock(hashtext('run_tallies')))
        AND ctid = ANY(ARRAY(SELECT ctid FROM run_deltas ORDER BY "dueAt" DESC LIMIT ${limit}))
      RETURNING *),
    usage AS (${ADD_TAKEN_TO_USAGE}),
    counted AS (
      SELECT "workspaceId", "agentId" AS agent, "missionId" AS mission, "scheduleId" AS schedule, "dueAt",
        state, origin, reason, ${figuresSql(Prisma.sql`sign`)} FROM taken),
    added AS (
      INSERT INTO run_tallies AS tally ("workspaceId", ${KEY}, ${eachFigure((column) => column)})
      SELECT "workspaceId", ${KEY}, ${eachFigure((column) => Prisma.sql`sum(${column})`)}
      FROM counted,
        LATERAL (VALUES
          ("workspaceId", NULL, NULL, ${inMinutes(WORKSPACE_GRAINS_MS)}),
          ("workspaceId", agent, NULL, ${inMinutes(SUBJECT_GRAINS_MS)}),
          (mission, NULL, mission, ${inMinutes(SUBJECT_GRAINS_MS)}),
          (mission, agent, mission, ${inMinutes(SUBJECT_GRAINS_MS)}),
          (schedule, agent, mission, ${inMinutes(SUBJECT_GRAINS_MS)})) subject("subjectId", "agentId", "missionId", grains),
        unnest(grains) AS minutes,
        LATERAL (SELECT date_bin(minutes * interval '1 minute', "dueAt", 'epoch') AS at) bin
      WHERE "subjectId" IS NOT NULL GROUP BY "workspaceId", ${KEY}
      ON CONFLICT (${KEY}) DO UPDATE
        SET ${eachFigure((column) => Prisma.sql`${column} = tally.${column} + excluded.${column}`)}
      RETURNING ctid AS place, ${IS_EMPTY} AS empty)
    SELECT (SELECT count(*)::int FROM taken) AS moved, (SELECT array_agg(place::text) FROM added WHERE empty) AS emptied`
  if (emptied) {
    await tx.$executeRaw`
      DELETE FROM run_tallies WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM run_tallies WHERE ctid = ANY(${emptied}::text[]::tid[]) AND ${IS_EMPTY} FOR UPDATE SKIP LOCKED))`
  }
  return moved
}
