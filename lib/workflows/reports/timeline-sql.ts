import { Prisma, type Schedule, type Tx } from '@/lib/db/client'
import { columnList } from '@/lib/db/rows'
import type { RunReason, RunState } from '@/lib/subjects/runs/states'
import { RHYTHM_COLUMNS } from '@/lib/subjects/schedules/slots'

export interface RunCell {
  scheduleId: string
  state: RunState
  reason: RunReason | null
  /** How many rows of `runs` it covers. */
  count: number
  atMs: number
  runId: string
  /** Whether it is one run that stands for many slots, which gets a cell to itself. */
  isStretch: boolean
  isRetry: boolean
  /** The name of the day off for which they were skipped. */
  dayName: string | null
}

/** Each schedule's latest `limit` runs in the period, by cell, state and reason. As JSON, which is quicker to read. */
export async function selectRunCells(
  tx: Tx,
  scheduleIds: string[],
  { from, to, cellMs }: { from: Date; to: Date; cellMs: number },
  limit: number,
): Promise<RunCell[]> {
  const [{ cells }] = await tx.$queryRaw<[{ cells: RunCell[] }]>`
    SELECT coalesce(json_agg(cell), '[]') AS cells FROM unnest(${scheduleIds}::uuid[]) AS schedule, LATERAL (
      SELECT schedule AS "scheduleId", state, reason, count(*) AS count, "missedThrough" IS NOT NULL AS "isStretch", "isRetry",
        round(date_part('epoch', min("dueAt")) * 1000) AS "atMs", (array_agg(id))[1] AS "runId", min("dayName") AS "dayName"
      FROM (
        SELECT id, state, reason, "dueAt", "missedThrough", "tryNumber" > 1 AS "isRetry",
          CASE WHEN reason = 'excluded' THEN detail END AS "dayName" FROM runs
        WHERE "scheduleId" = schedule AND "dueAt" >= ${from} AND "dueAt" < ${to} AND (state <> 'planned' OR "tryNumber" > 1)
        ORDER BY "dueAt" DESC LIMIT ${limit}) latest
      GROUP BY floor(date_part('epoch', "dueAt" - ${from}::timestamptz) * 1000 / ${cellMs}::float), state, reason,
        "missedThrough", "isRetry") cell`
  return cells
}

/** Each schedule's last scheduled run before an instant, which may be a stretch that reaches beyond it. */
export function selectRunsBefore(tx: Tx, scheduleIds: string[], before: Date): Promise<{ id: string }[]> {
  return tx.$queryRaw`
    SELECT last.id FROM unnest(${scheduleIds}::uuid[]) AS schedule, LATERAL (
      SELECT id FROM runs WHERE "scheduleId" = schedule AND "scheduledFor" < ${before}
      ORDER BY "scheduledFor" DESC LIMIT 1) last`
}

export interface Pause {
  scheduleId: string
  from: Date
  /** Null while it lasts. */
  to: Date | null
  note: string | null
}

/** The pauses among each schedule's last `limit` periods that began before `before`. */
export function selectPauses(tx: Tx, scheduleIds: string[], before: Date, limit: number): Promise<Pause[]> {
  return tx.$queryRaw`
    SELECT schedule AS "scheduleId", since AS "from", "to", "pauseNote" AS note
    FROM unnest(${scheduleIds}::uuid[]) AS schedule, LATERAL (
      SELECT *, lead(since) OVER (ORDER BY number) AS "to" FROM (
        SELECT number, since, state, "pauseNote" FROM schedule_periods
        WHERE "scheduleId" = schedule AND since < ${before} ORDER BY number DESC LIMIT ${limit}) latest) periods
    WHERE state = 'paused' ORDER BY number`
}

const TERM_NAMES = [...RHYTHM_COLUMNS, 'state', 'pausedUntil', 'withdrawnAt'] as const
const TERMS = columnList(TERM_NAMES)

export interface SharedTerms extends Pick<Schedule, (typeof TERM_NAMES)[number]> {
  /** Whether their starts may leave the slot's minute. */
  isSpread: boolean
  /** Set only for coming slots, and for one of the given agents. */
  agentId: string | null
  missionId: string | null
  /** `count` schedules have these terms for their slots after one instant and through another, in milliseconds. */
  spans: [after: number, through: number, count: number][]
  schedules: number
  /** The same on every row. */
  allSchedules: number
}

/**
 * The terms that schedules had during a period, up to `now`, and have for the rest of it. The most common come first.
 * The schedules of the agents and missions in `hinderedIds` are kept apart from the others.
 */
export function selectSharedTerms(
  tx: Tx,
  { chosen, hinderedIds }: { chosen: Prisma.Sql; hinderedIds: string[] },
  { after, through, now }: { after: Date; through: Date; now: Date },
  limit: number,
): Promise<SharedTerms[]> {
  const live = Prisma.sql`${chosen} AND ("deletedAt" IS NULL OR "deletedAt" > ${after})`
  // Most schedules have the same terms all through the period, so they are counted without a look at their history.
  const isSteady = Prisma.sql`(state = 'active' AND "updatedAt" <= ${after}
    AND "agentId" <> ALL(${hinderedIds}::uuid[]) AND "missionId" <> ALL(${hinderedIds}::uuid[]))`
  return tx.$queryRaw`
    WITH steady AS (
      SELECT ${TERMS}, "spreadSeconds" >= 60 AS "isSpread", NULL::uuid AS "agentId", NULL::uuid AS "missionId",
        ${after}::timestamptz AS beyond, ${through}::timestamptz AS through, count(*) AS count
      FROM schedules WHERE ${live} AND ${isSteady} GROUP BY ${TERMS}, "isSpread"),
    changed AS (
      SELECT id, revision, "updatedAt", ${TERMS}, "spreadSeconds", "agentId", "missionId"
      FROM schedules WHERE ${live} AND NOT ${isSteady}),
    terms AS (
      SELECT id, ${TERMS}, "spreadSeconds" >= 60 AS "isSpread",
        CASE WHEN "agentId" = ANY(${hinderedIds}::uuid[]) THEN "agentId" END AS "agentId",
        CASE WHEN "missionId" = ANY(${hinderedIds}::uuid[]) THEN "missionId" END AS "missionId",
        greatest(${now}::timestamptz, ${after}::timestamptz) AS beyond, ${through}::timestamptz AS through
      FROM changed WHERE state = 'active' OR "pausedUntil" IS NOT NULL
      UNION ALL
      SELECT id, ${columnList(RHYTHM_COLUMNS, 'p.')}, p.state, NULL, NULL, p."spreadSeconds" >= 60,
        NULL, NULL, greatest(p.since, ${after}::timestamptz), least(next.since, ${now}::timestamptz, ${through}::timestamptz)
      FROM changed
      JOIN schedule_periods p ON p."scheduleId" = id AND (p.number = revision OR "updatedAt" > ${after})
      LEFT JOIN schedule_periods next ON next."scheduleId" = id AND next.number = p.number + 1
      WHERE p.state = 'active'),
    spans AS (SELECT * FROM terms WHERE beyond < through)
    SELECT ${TERMS}, "isSpread", "agentId", "missionId",
      json_agg(json_build_array(
        round(date_part('epoch', beyond) * 1000), round(date_part('epoch', through) * 1000), count)) AS spans,
      max(count)::int AS schedules,
      ((SELECT coalesce(sum(count), 0) FROM steady) + (SELECT count(DISTINCT id) FROM spans))::int AS "allSchedules"
    FROM (
      SELECT * FROM steady
      UNION ALL
      SELECT ${TERMS}, "isSpread", "agentId", "missionId", beyond, through, count(*) FROM spans
      GROUP BY ${TERMS}, "isSpread", "agentId", "missionId", beyond, through) alike
    GROUP BY ${TERMS}, "isSpread", "agentId", "missionId" ORDER BY sum(count) DESC, ${TERMS} LIMIT ${limit}`
}
