import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'

export const IN_BACKFILL = Prisma.sql`"backfillId" IS NOT NULL`

/**
 * Moves each schedule's next backfill run into its agent's queue, unless another is still open. It joins at the back,
 * so that a long backfill keeps no slot from its turn. The schedules' agents must be locked.
 */
export async function wakeBackfills(tx: Tx, scheduleIds: string[], now: Date): Promise<void> {
  if (scheduleIds.length === 0) return
  await tx.$executeRaw`
    UPDATE runs SET reason = NULL, "waitingSince" = ${now} WHERE id = ANY(ARRAY(
      SELECT id FROM (
        SELECT DISTINCT ON ("scheduleId") id, state = 'queued' AND reason IS NOT DISTINCT FROM 'overlap' AS waits
        FROM runs WHERE open AND ${anyOf('scheduleId', scheduleIds)} AND ${IN_BACKFILL}
        ORDER BY "scheduleId", waits, "dueAt", "repeatedSlot"
      ) front WHERE waits))`
}
