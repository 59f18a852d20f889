-- CreateEnum
CREATE TYPE "OutageCause" AS ENUM ('stopped', 'crashed', 'database', 'clock', 'behind');

-- AlterTable
ALTER TABLE "members" ADD COLUMN     "seenAt" TIMESTAMPTZ(3),
ADD COLUMN     "seenBeforeAt" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "outages" (
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "endedAt" TIMESTAMPTZ(3) NOT NULL,
    "dueFrom" TIMESTAMPTZ(3) NOT NULL,
    "cause" "OutageCause" NOT NULL,

    CONSTRAINT "outages_pkey" PRIMARY KEY ("startedAt")
);

-- CreateIndex
CREATE INDEX "outages_endedAt_idx" ON "outages"("endedAt");

-- The overview finds each schedule's or agent's latest result in this index alone, without reading the runs.
CREATE INDEX runs_latest_results ON runs ("workspaceId", "finishedAt") INCLUDE (id, "scheduleId", "agentId", "missionId", origin, "actorId")
  WHERE state = 'succeeded' AND result <> '' AND NOT "nothingNew";
