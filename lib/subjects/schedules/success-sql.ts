import { Prisma } from '@/lib/db/client'
import { PLACEHOLDER_PREFIX } from '@/lib/forms/placeholders'

// Each of the first three is the condition of a partial index, so no lookup walks a schedule's other runs.

const IS_SUCCESSFUL_SLOT = Prisma.sql`state = 'succeeded' AND "scheduledFor" IS NOT NULL`

/** A retry or a backfill's run that did the work of its `repeatedSlot`. */
const IS_RECOVERED_SLOT = Prisma.sql`state = 'succeeded' AND ("tryNumber" > 1 OR "backfillId" IS NOT NULL)`

/** A run of a schedule, manual or not, that had something to report. */
export const HAS_RESULT = Prisma.sql`state = 'succeeded' AND "scheduleId" IS NOT NULL AND result <> '' AND NOT "nothingNew"`

/** True of every input that has a placeholder, and of a few that only hold similar text. */
export function mayHavePlaceholder(input: Prisma.Sql, name = ''): Prisma.Sql {
  return Prisma.sql`strpos(${input}::text, ${name || PLACEHOLDER_PREFIX}) > 0`
}

/** The schedule's latest successful slot before an instant, even if retention has removed its run. */
export function lastSuccessOf(scheduleId: Prisma.Sql, before: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`greatest(
    (SELECT "scheduledFor" FROM runs WHERE "scheduleId" = ${scheduleId} AND ${IS_SUCCESSFUL_SLOT}
      AND "scheduledFor" < ${before} ORDER BY "scheduledFor" DESC LIMIT 1),
    (SELECT "repeatedSlot" FROM runs WHERE "scheduleId" = ${scheduleId} AND ${IS_RECOVERED_SLOT}
      AND "repeatedSlot" < ${before} ORDER BY "repeatedSlot" DESC LIMIT 1),
    (SELECT slot FROM pruned_successes WHERE "scheduleId" = ${scheduleId} AND slot < ${before}))`
}

/** A subquery for the `result` and `dueAt` of the schedule's latest result before an instant, pruned or not. */
export function previousResultOf(scheduleId: Prisma.Sql, before: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(
    (SELECT result, "dueAt" FROM runs WHERE "scheduleId" = ${scheduleId} AND ${HAS_RESULT}
      AND "dueAt" < ${before} ORDER BY "dueAt" DESC, id DESC LIMIT 1)
    UNION ALL
    SELECT result, "resultDueAt" FROM pruned_successes WHERE "scheduleId" = ${scheduleId} AND "resultDueAt" < ${before}
    ORDER BY "dueAt" DESC LIMIT 1)`
}

/**
 * Keeps what later runs need of the runs in `removed`. A result is kept only for a schedule that passes it on.
 */
export const KEEP_PRUNED_SUCCESSES = Prisma.sql`
  INSERT INTO pruned_successes AS kept ("scheduleId", slot, result, "resultDueAt")
  SELECT schedules.id, slots.slot, results.result, results."dueAt" FROM schedules
  LEFT JOIN (
    SELECT "scheduleId", max(coalesce("scheduledFor", "repeatedSlot")) AS slot FROM removed
    WHERE ${IS_SUCCESSFUL_SLOT} OR ${IS_RECOVERED_SLOT} GROUP BY "scheduleId"
  ) slots ON slots."scheduleId" = schedules.id
  LEFT JOIN (
    SELECT DISTINCT ON ("scheduleId") "scheduleId", result, "dueAt" FROM removed WHERE ${HAS_RESULT}
    ORDER BY "scheduleId", "dueAt" DESC, id DESC
  ) results ON results."scheduleId" = schedules.id
    AND ("includePreviousResult" OR ${mayHavePlaceholder(Prisma.sql`input`, 'previousResult')})
  WHERE schedules.id = ANY(ARRAY(SELECT "scheduleId" FROM removed WHERE state = 'succeeded')) AND "deletedAt" IS NULL
  ORDER BY schedules.id
  ON CONFLICT ("scheduleId") DO UPDATE SET
    slot = greatest(kept.slot, excluded.slot),
    result = CASE WHEN excluded."resultDueAt" >= coalesce(kept."resultDueAt", '-infinity') THEN excluded.result ELSE kept.result END,
    "resultDueAt" = greatest(kept."resultDueAt", excluded."resultDueAt")`
