-- A job that has begun by now kept no record of its tool calls under way, so it cannot go on.
ALTER TABLE "builtin_jobs" RENAME COLUMN "begun" TO "abandoned";
ALTER TABLE "builtin_jobs"
  ADD COLUMN "holder" UUID,
  ADD COLUMN "waiting" BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN "crashes" INTEGER NOT NULL DEFAULT 0,
  ADD COLUMN "endedSteps" INTEGER NOT NULL DEFAULT 0;
