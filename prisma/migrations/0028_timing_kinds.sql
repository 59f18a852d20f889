-- CreateEnum
CREATE TYPE "OnDayOff" AS ENUM ('skip', 'before', 'after');

-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "upstreamResult" TEXT,
ADD COLUMN     "upstreamRunId" UUID;

-- AlterTable
ALTER TABLE "schedule_periods" ADD COLUMN     "after" UUID,
ADD COLUMN     "at" TIMESTAMPTZ(3),
ADD COLUMN     "every" TEXT,
ADD COLUMN     "onDayOff" "OnDayOff" NOT NULL DEFAULT 'skip',
ALTER COLUMN "cron" DROP NOT NULL;

-- AlterTable
ALTER TABLE "schedules" ADD COLUMN     "after" UUID,
ADD COLUMN     "at" TIMESTAMPTZ(3),
ADD COLUMN     "every" TEXT,
ADD COLUMN     "onDayOff" "OnDayOff" NOT NULL DEFAULT 'skip',
ADD COLUMN     "onlySlotAt" TIMESTAMPTZ(3),
ADD COLUMN     "upstreamProblem" TEXT,
ALTER COLUMN "cron" DROP NOT NULL;

-- CreateTable
CREATE TABLE "upstream_endings" (
    "id" UUID NOT NULL,
    "scheduleId" UUID NOT NULL,
    "upstreamId" UUID NOT NULL,
    "runId" UUID NOT NULL,
    "endedAt" TIMESTAMPTZ(3) NOT NULL,
    "reason" TEXT,

    CONSTRAINT "upstream_endings_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "upstream_endings_scheduleId_idx" ON "upstream_endings"("scheduleId");

-- AddForeignKey
ALTER TABLE "upstream_endings" ADD CONSTRAINT "upstream_endings_scheduleId_fkey" FOREIGN KEY ("scheduleId") REFERENCES "schedules"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE schedules ADD CONSTRAINT schedules_one_timing
  CHECK (num_nonnulls(cron, every, at, after) = 1 AND (every IS NULL OR "startsAt" IS NOT NULL));

CREATE INDEX schedules_following ON schedules (after) WHERE after IS NOT NULL AND "deletedAt" IS NULL;

-- A schedule that runs once ends with its only slot.
DROP INDEX schedules_ending;
CREATE INDEX schedules_ending ON schedules (least("endsAt", "onlySlotAt"))
  WHERE least("endsAt", "onlySlotAt") IS NOT NULL AND state <> 'ended';
