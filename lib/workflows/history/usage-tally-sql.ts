import { USAGE_FACETS, type UsageFacet } from '@/lib/base/usage-facets'
import { Prisma } from '@/lib/db/client'
import { COST, IS_PRICED, SPENT_AT } from './cost-sql'
import { HAS_STARTED } from './selection-sql'
import { HOURLY_FACET, LAST_WEEK } from './usage-pieces'

const FIGURES = ['runs', 'metered', 'priced', 'tokens', 'cost'] as const

/** `metered` counts the runs that reported tokens, and `priced` those whose whole cost is known. */
export type UsageSums = Record<(typeof FIGURES)[number], number>

export function eachSum(write: (column: Prisma.Sql) => Prisma.Sql): Prisma.Sql {
  return Prisma.join(FIGURES.map((name) => write(Prisma.raw(name))))
}

/** A float becomes a decimal by way of its text, which is slow, so a whole number goes by way of an integer. */
const TOKENS = Prisma.sql`CASE WHEN tokens < 1e15 AND tokens = trunc(tokens) THEN tokens::bigint ELSE tokens::numeric END`

const WHOLE_RUN = Prisma.sql`1 AS runs, num_nonnulls(tokens) AS metered, ${IS_PRICED}::int AS priced,
  coalesce(${TOKENS}, 0) AS tokens, coalesce(${COST}, 0) AS cost`

function wholeRunUnder(subjectId: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`SELECT ${subjectId} AS "subjectId", NULL::text AS model, ${WHOLE_RUN}`
}

/** What a run or a delta adds to each facet, as a query to join laterally. Only by model can it be several lines. */
export const LINES: Record<UsageFacet, Prisma.Sql> = {
  mission: wholeRunUnder(Prisma.sql`"missionId"`),
  agent: wholeRunUnder(Prisma.sql`"agentId"`),
  schedule: wholeRunUnder(Prisma.sql`"scheduleId"`),
  model: Prisma.sql`
    SELECT NULL::uuid AS "subjectId", model, ${WHOLE_RUN} WHERE "modelUsage"->0 IS NULL
    UNION ALL
    SELECT NULL, used.model, 1, 1, bool_and(used.cost IS NOT NULL AND used."unpricedTokens" = 0)::int, sum(used.tokens),
      coalesce(sum(used.cost), 0)
    FROM jsonb_to_recordset("modelUsage") AS used(model text, tokens numeric, cost numeric, "unpricedTokens" numeric)
    WHERE "modelUsage"->0 IS NOT NULL GROUP BY used.model`,
}

/** Only runs that started have usage, and it stays when retention deletes them. */
export const DELTA_COUNTS = Prisma.sql`(${HAS_STARTED} AND NOT deleted)`

/** An agent works for many missions. Its tallies over all of them are fewer, for readers who see every mission. */
export const AGENT_OVERALL = 'agent overall'

const KEY = Prisma.sql`"workspaceId", facet, grain, at, line."subjectId", line.model, line."missionId"`
const KEY_COLUMNS = Prisma.sql`"workspaceId", facet, grain, at, "subjectId", model, "missionId"`

/** Adds the deltas of `taken` to the usage tallies. */
export const ADD_TAKEN_TO_USAGE = Prisma.sql`
  INSERT INTO usage_tallies AS tally (${KEY_COLUMNS}, ${eachSum((column) => column)})
  SELECT ${KEY}, ${eachSum((column) => Prisma.sql`sum(sign * line.${column})`)}
  FROM (SELECT *, ${SPENT_AT} AT TIME ZONE 'UTC' AS spent FROM taken WHERE ${DELTA_COUNTS}) delta,
    LATERAL (${Prisma.join(
      [
        ...USAGE_FACETS.map(
          (facet) => Prisma.sql`SELECT ${facet}::text AS facet, "missionId", * FROM (${LINES[facet]}) lines`,
        ),
        Prisma.sql`SELECT ${AGENT_OVERALL}::text, NULL, * FROM (${LINES.agent}) lines`,
      ],
      ' UNION ALL ',
    )}) line,
    LATERAL (SELECT least(${LAST_WEEK}::int, (extract(day FROM spent)::int - 1) / 7) AS week) in_month,
    LATERAL (VALUES
      ('hour', date_trunc('hour', spent) AT TIME ZONE 'UTC'),
      ('day', date_trunc('day', spent) AT TIME ZONE 'UTC'),
      ('week', (date_trunc('month', spent) + week * interval '7 days') AT TIME ZONE 'UTC'),
      ('month', date_trunc('month', spent) AT TIME ZONE 'UTC')) stretch(grain, at)
  WHERE grain <> 'hour' OR facet = ${HOURLY_FACET}
  GROUP BY ${KEY}
  ON CONFLICT (${KEY_COLUMNS}) DO UPDATE
    SET ${eachSum((column) => Prisma.sql`${column} = tally.${column} + excluded.${column}`)}`
