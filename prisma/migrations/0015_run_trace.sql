CREATE TYPE "StepKind" AS ENUM ('model', 'tool');

CREATE TYPE "StepStatus" AS ENUM ('running', 'succeeded', 'failed', 'cancelled', 'unknown');

ALTER TABLE "runs" ADD COLUMN     "model" TEXT,
ADD COLUMN     "nothingNew" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "promptVersion" INTEGER,
ADD COLUMN     "provider" TEXT;

CREATE TABLE "conversation_entries" (
    "runId" UUID NOT NULL,
    "position" INTEGER NOT NULL,
    "sealed" TEXT NOT NULL,

    CONSTRAINT "conversation_entries_pkey" PRIMARY KEY ("runId","position")
);

CREATE TABLE "run_steps" (
    "runId" UUID NOT NULL,
    "number" INTEGER NOT NULL,
    "kind" "StepKind" NOT NULL,
    "status" "StepStatus" NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "durationMs" INTEGER,
    "provider" TEXT,
    "model" TEXT,
    "inputTokens" INTEGER,
    "cachedInputTokens" INTEGER,
    "cacheWriteTokens" INTEGER,
    "outputTokens" INTEGER,
    "tool" TEXT,
    "arguments" TEXT,
    "answer" TEXT,

    CONSTRAINT "run_steps_pkey" PRIMARY KEY ("runId","number")
);

ALTER TABLE "conversation_entries" ADD CONSTRAINT "conversation_entries_runId_fkey" FOREIGN KEY ("runId") REFERENCES "builtin_jobs"("runId") ON DELETE CASCADE ON UPDATE CASCADE;
