-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "placeholderValues" JSONB,
ADD COLUMN     "previousResult" TEXT,
ADD COLUMN     "repeatedSlot" TIMESTAMPTZ(3),
ADD COLUMN     "timezone" TEXT;

-- AlterTable
ALTER TABLE "schedules" ADD COLUMN     "includePreviousResult" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "pruned_successes" (
    "scheduleId" UUID NOT NULL,
    "slot" TIMESTAMPTZ(3),
    "result" TEXT,
    "resultDueAt" TIMESTAMPTZ(3),

    CONSTRAINT "pruned_successes_pkey" PRIMARY KEY ("scheduleId")
);

-- AddForeignKey
ALTER TABLE "pruned_successes" ADD CONSTRAINT "pruned_successes_scheduleId_fkey" FOREIGN KEY ("scheduleId") REFERENCES "schedules"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- A schedule's last success and latest results are found without walking its other runs.
CREATE INDEX runs_successful_slots ON runs ("scheduleId", "scheduledFor")
  WHERE state = 'succeeded' AND "scheduledFor" IS NOT NULL;
CREATE INDEX runs_with_result ON runs ("scheduleId", "dueAt", id)
  WHERE state = 'succeeded' AND "scheduleId" IS NOT NULL AND result <> '' AND NOT "nothingNew";
