import { without } from 'es-toolkit'
import { Prisma, type Schedule, type Tx } from '@/lib/db/client'
import { columnList } from '@/lib/db/rows'
import { RHYTHM_COLUMNS } from '@/lib/subjects/schedules/slots'

const SETTING_NAMES = without(RHYTHM_COLUMNS, 'cron') as Exclude<(typeof RHYTHM_COLUMNS)[number], 'cron'>[]
const TERM_NAMES = [...SETTING_NAMES, 'state', 'pausedUntil', 'withdrawnAt'] as const
const TERMS = columnList(TERM_NAMES)
const GROUP = Prisma.sql`${TERMS}, "isSpread", "agentId", "missionId"`

/** Schedules that differ only in their cron expression. */
export interface Group extends Pick<Schedule, (typeof TERM_NAMES)[number]> {
  /** Whether their starts may leave the slot's minute. */
  isSpread: boolean
  /** Set only for coming slots, and for one of the given agents. */
  agentId: string | null
  missionId: string | null
  /**
   * The expression of each schedule that has these terms for its slots after one instant and through another, in
   * milliseconds. It is null for another kind of timing.
   */
  spans: [after: number, through: number, crons: (string | null)[]][]
  /** These two are the same on every row. A schedule has an entry in `spans` for each time that its terms changed. */
  allSchedules: number
  allEntries: number
}

/**
 * The terms that schedules had during a period, up to `now`, and have for the rest of it. The most common come first.
 * The schedules of the agents and missions in `hinderedIds` are kept apart from the others.
 */
export function selectGroups(
  tx: Tx,
  { chosen, hinderedIds }: { chosen: Prisma.Sql; hinderedIds: string[] },
  { after, through, now }: { after: Date; through: Date; now: Date },
  most: { groups: number; entries: number },
): Promise<Group[]> {
  const live = Prisma.sql`${chosen} AND after IS NULL AND ("deletedAt" IS NULL OR "deletedAt" > ${after})`
  const hindered = (column: string): Prisma.Sql =>
    Prisma.sql`CASE WHEN ${columnList([column])} IN (SELECT unnest(${hinderedIds}::uuid[])) THEN ${columnList([column])} END`
  const isSpread = Prisma.sql`"spreadSeconds" >= 60`
  const [start, end] = [Prisma.sql`${after}::timestamptz`, Prisma.sql`${through}::timestamptz`]
  // Most schedules have the same terms all through the period, so they are counted without a look at their history.
  return tx.$queryRaw`
    WITH chosen AS (
      SELECT *, state = 'active' AND "updatedAt" <= ${start} AND "agentId" IS NULL AND "missionId" IS NULL AS steady FROM (
        SELECT id, revision, "updatedAt", cron, ${TERMS}, ${isSpread} AS "isSpread",
          ${hindered('agentId')} AS "agentId", ${hindered('missionId')} AS "missionId"
        FROM schedules WHERE ${live} OFFSET 0) live),
    changed AS (
      SELECT * FROM (
        SELECT id, cron, ${GROUP}, greatest(${now}::timestamptz, ${start}) AS beyond, ${end} AS through
        FROM chosen WHERE NOT steady AND (state = 'active' OR "pausedUntil" IS NOT NULL)
        UNION ALL
        SELECT id, p.cron, ${columnList(SETTING_NAMES, 'p.')}, p.state, NULL, NULL, p.${isSpread}, NULL, NULL,
          greatest(p.since, ${start}), least(p.until, ${now}::timestamptz, ${end})
        FROM chosen, LATERAL (
          SELECT *, lead(since) OVER (ORDER BY number) AS until FROM schedule_periods
          WHERE "scheduleId" = id AND number >= CASE WHEN "updatedAt" > ${start} THEN 1 ELSE revision END) p
        WHERE NOT steady AND p.state = 'active') terms
      WHERE beyond < through),
    steady_count AS MATERIALIZED (SELECT count(*) FROM chosen WHERE steady),
    spans AS (
      SELECT ${GROUP}, beyond, through, json_agg(cron) AS crons, count(*) AS count FROM (
        SELECT cron, ${GROUP}, ${start} AS beyond, ${end} AS through FROM chosen WHERE steady
        UNION ALL SELECT cron, ${GROUP}, beyond, through FROM changed LIMIT ${most.entries}) entries
      GROUP BY ${GROUP}, beyond, through)
    SELECT ${GROUP},
      json_agg(json_build_array(
        round(date_part('epoch', beyond) * 1000), round(date_part('epoch', through) * 1000), crons)) AS spans,
      ((TABLE steady_count) + (SELECT count(DISTINCT id) FROM changed))::int AS "allSchedules",
      ((TABLE steady_count) + (SELECT count(*) FROM changed))::int AS "allEntries"
    FROM spans GROUP BY ${GROUP} ORDER BY sum(count) DESC, ${GROUP} LIMIT ${most.groups}`
}
