import type { UsageFacet } from '@/lib/base/usage-facets'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import { SPENT_AT } from '@/lib/workflows/history/cost-sql'
import { allOf, HAS_STARTED } from '@/lib/workflows/history/selection-sql'
import { instants } from '@/lib/workflows/history/totals-sql'
import { type UsagePiece, usagePiecesOf } from '@/lib/workflows/history/usage-pieces'
import { AGENT_OVERALL, DELTA_COUNTS, eachSum, LINES, type UsageSums } from '@/lib/workflows/history/usage-tally-sql'

export interface UsageScope {
  workspaceId: string
  /** Null for all of them. */
  missionIds: string[] | null
  facet: UsageFacet
  /** Only these missions, agents or schedules, as the facet goes. */
  subjectIds?: string[]
  /** It changes no sum, only which tallies are cheapest to read. */
  now: number
}

type StepPiece = UsagePiece & { step: number }

/** Runs a query once for each piece. OFFSET 0 stops PostgreSQL from flattening it, so each is one index range scan. */
function inEach(pieces: StepPiece[], query: Prisma.Sql): Prisma.Sql {
  const column = <Value>(read: (piece: StepPiece) => Value): Value[] => pieces.map(read)
  return Prisma.sql`
    SELECT found.* FROM unnest(
      ${column(({ step }) => step)}::int[], ${column(({ grain }) => grain ?? '')}::text[], ${column(({ sign }) => sign)}::int[],
      ${instants(column(({ from }) => from))}, ${instants(column(({ to }) => to))}
    ) piece(step, length, weight, since, until), LATERAL (${query} OFFSET 0) found`
}

/** A row's figures, negated if the sign is. That is much cheaper than multiplying decimals. */
function signed(sign: string, row: string): Prisma.Sql {
  const [isAdded, of] = [Prisma.raw(`${sign} > 0`), Prisma.raw(row)]
  return eachSum(
    (column) => Prisma.sql`CASE WHEN ${isAdded} THEN ${of}.${column} ELSE -${of}.${column} END AS ${column}`,
  )
}

/** Each carried cost twice: taken from its run's start, and added to the day of its charge. */
function carriedSql(facet: UsageFacet, bounds: number[]): Prisma.Sql {
  const subject = facet === 'model' ? 'NULL::uuid AS "subjectId", model' : `"${facet}Id" AS "subjectId", NULL AS model`
  return Prisma.sql`
    SELECT "workspaceId", "missionId", ${Prisma.raw(subject)}, bucket - 1 AS step, sign * cost AS cost
    FROM carried_costs, LATERAL (VALUES (-1, "spentAt"), (1, day)) side(sign, at), width_bucket(at, ${instants(bounds)}) AS bucket
    WHERE day >= ${new Date(bounds[0] as number)} AND bucket BETWEEN 1 AND ${bounds.length - 1}`
}

/**
 * Rows that add up to the usage between each two bounds: tallies, the deltas that they still lack, open runs, carried
 * costs, and the closed runs of any part of a day. They come from one statement, so a run that ends meanwhile counts once.
 */
function sourcesSql({ workspaceId, missionIds, facet, subjectIds, now }: UsageScope, bounds: number[]): Prisma.Sql {
  const inScope = allOf(
    Prisma.sql`"workspaceId" = ${workspaceId}::uuid`,
    missionIds && anyOf('missionId', missionIds),
    subjectIds && anyOf('subjectId', subjectIds),
  )
  const lines = (
    table: string,
    step: Prisma.Sql,
    weight: string,
    ...conditions: Prisma.Sql[]
  ): Prisma.Sql => Prisma.sql`
    SELECT ${step} AS step, line."subjectId", line.model,
      ${signed(weight, 'line')}
    FROM (SELECT * FROM ${Prisma.raw(table)} WHERE ${allOf(...conditions)}) run, LATERAL (${LINES[facet]}) line
    WHERE ${inScope}`
  const step = Prisma.sql`width_bucket(${SPENT_AT}, ${instants(bounds)}) - 1`
  const inPeriod = Prisma.sql`${step} BETWEEN 0 AND ${bounds.length - 2}`
  const inPiece = Prisma.sql`${SPENT_AT} >= since AND ${SPENT_AT} < until`
  const pieces = bounds
    .slice(1)
    .flatMap((to, step) =>
      usagePiecesOf(facet, { from: bounds[step] as number, to }, now).map((piece) => ({ ...piece, step })),
    )
  const edges = pieces.filter(({ grain }) => !grain)
  const tallied = facet === 'agent' && !missionIds ? AGENT_OVERALL : facet
  const sources = [
    lines('runs', step, '1', Prisma.sql`open`, HAS_STARTED, inPeriod),
    lines('run_deltas', step, 'sign', DELTA_COUNTS, inPeriod),
    Prisma.sql`SELECT step, "subjectId", model, 0, 0, 0, 0, cost FROM (${carriedSql(facet, bounds)}) carried WHERE ${inScope}`,
    // Most rows come from here, so each sign has a branch of its own, in which no row needs a test.
    ...([1, -1] as const).map((sign) =>
      inEach(
        pieces.filter((piece) => piece.grain && piece.sign === sign),
        Prisma.sql`
          SELECT step, "subjectId", model, ${eachSum((column) => (sign > 0 ? column : Prisma.sql`-${column} AS ${column}`))}
          FROM usage_tallies WHERE ${inScope} AND facet = ${tallied} AND grain = length AND at >= since AND at < until`,
      ),
    ),
  ]
  if (edges.length > 0) {
    sources.push(
      inEach(edges, lines('runs', Prisma.sql`step`, 'weight', Prisma.sql`NOT open`, HAS_STARTED, inPiece)),
      // A tally would lack these deltas, and the runs do not.
      inEach(edges, lines('run_deltas', Prisma.sql`step`, '-weight * sign', DELTA_COUNTS, inPiece)),
    )
  }
  return Prisma.sql`(${Prisma.join(sources, ' UNION ALL ')}) sources`
}

const SUMS = eachSum((column) => Prisma.sql`sum(${column}) AS ${column}`)
const HAS_USAGE = Prisma.sql`sum(runs) > 0 OR sum(cost) <> 0`

/** As JSON, since a decimal that is too large for a float would be an error in SQL. */
async function selectAsJson<Row>(tx: Tx, query: Prisma.Sql): Promise<Row[]> {
  const [{ rows }] = await tx.$queryRaw<
    [{ rows: Row[] }]
  >`SELECT coalesce(json_agg(found), '[]') AS rows FROM (${query}) found`
  return rows
}

/**
 * Until the transaction ends. PostgreSQL cannot tell that a piece may hold thousands of rows, so it would visit a page
 * once for each of them, sort them all to group them, and spill the sums of 10,000 schedules to disk.
 */
export async function planForManyRows(tx: Tx): Promise<void> {
  await tx.$executeRaw`
    SELECT set_config('work_mem', '32MB', true), set_config('enable_sort', 'off', true),
      set_config('enable_indexscan', 'off', true)`
}

export interface SubjectSums extends UsageSums {
  subjectId: string | null
  model: string | null
}

/** The costliest first. */
export function selectSubjectSums(
  tx: Tx,
  scope: UsageScope,
  bounds: number[],
  { limit, offset = 0 }: { limit: number; offset?: number },
): Promise<SubjectSums[]> {
  // A facet has one of the two, and grouping by both is slower.
  const [key, other] = scope.facet === 'model' ? ['model', '"subjectId"'] : ['"subjectId"', 'model']
  return selectAsJson(
    tx,
    Prisma.sql`
      SELECT ${Prisma.raw(`${key}, NULL AS ${other}`)}, ${SUMS} FROM ${sourcesSql(scope, bounds)} GROUP BY 1
      HAVING ${HAS_USAGE} ORDER BY cost DESC, tokens DESC, runs DESC, 1 LIMIT ${limit} OFFSET ${offset}`,
  )
}

/** The sums between each two bounds, counted from 0, and their total, whose step is null. */
export function selectStepSums(
  tx: Tx,
  scope: UsageScope,
  bounds: number[],
): Promise<(UsageSums & { step: number | null })[]> {
  return selectAsJson(
    tx,
    Prisma.sql`SELECT step, ${SUMS} FROM ${sourcesSql(scope, bounds)} GROUP BY ROLLUP (step) HAVING ${HAS_USAGE}`,
  )
}

interface Extent {
  /** No usage is older. Null for a workspace with no runs. */
  first: Date | null
  /** Runs that started by then may have been deleted. */
  prunedThrough: Date | null
}

export async function selectExtent(tx: Tx, workspaceId: string): Promise<Extent> {
  const inWorkspace = Prisma.sql`"workspaceId" = ${workspaceId}::uuid`
  const [extent] = await tx.$queryRaw<[Extent]>`
    SELECT least(
        (SELECT min(at) FROM usage_tallies WHERE ${inWorkspace} AND facet = 'mission' AND grain = 'day'),
        (SELECT min("dueAt") FROM runs WHERE ${inWorkspace})) AS first,
      (SELECT through FROM pruned_histories WHERE ${inWorkspace}) AS "prunedThrough"`
  return extent
}

export interface Named {
  id: string
  name: string
  displayName: string | null
  deleted: boolean
}

export function selectNames(tx: Tx, facet: Exclude<UsageFacet, 'model'>, ids: string[]): Promise<Named[]> {
  const isAsked = anyOf('id', ids)
  const queries = {
    mission: Prisma.sql`SELECT id, name, NULL AS "displayName", false AS deleted FROM missions WHERE ${isAsked}`,
    agent: Prisma.sql`SELECT id, slug AS name, "displayName", false AS deleted FROM agents WHERE ${isAsked}`,
    schedule: Prisma.sql`
      SELECT id, name, (SELECT "displayName" FROM agents WHERE agents.id = "agentId"), deleted FROM (
        SELECT id, name, "agentId", "deletedAt" IS NOT NULL AS deleted FROM schedules
        UNION ALL SELECT id, name, "agentId", true FROM pruned_schedules) named
      WHERE ${isAsked}`,
  }
  return tx.$queryRaw(queries[facet])
}
