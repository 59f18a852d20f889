-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "backfillId" UUID,
ADD COLUMN     "tryNumber" INTEGER NOT NULL DEFAULT 1;

-- AlterTable
ALTER TABLE "schedules" ADD COLUMN     "retry" JSONB;

-- Each covers only the few runs that repeat a slot.
CREATE UNIQUE INDEX runs_retries ON runs ("scheduleId", "repeatedSlot", "tryNumber") WHERE "tryNumber" > 1;
CREATE INDEX runs_repeats ON runs ("scheduleId", "repeatedSlot") WHERE "repeatedSlot" IS NOT NULL;
CREATE INDEX runs_recovered_slots ON runs ("scheduleId", "repeatedSlot")
  WHERE state = 'succeeded' AND ("tryNumber" > 1 OR "backfillId" IS NOT NULL);
CREATE INDEX runs_by_backfill ON runs ("backfillId") WHERE "backfillId" IS NOT NULL;
CREATE INDEX runs_open_backfills ON runs ("workspaceId", "backfillId") WHERE open AND "backfillId" IS NOT NULL;
