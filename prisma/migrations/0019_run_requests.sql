-- The type is made anew, because a value that is added to one cannot be used in the transaction of a restore.
ALTER TYPE "ApprovalMode" RENAME TO "OldApprovalMode";
CREATE TYPE "ApprovalMode" AS ENUM ('none', 'all', 'selective');
ALTER TABLE "agents"
  ALTER COLUMN "approvalMode" DROP DEFAULT,
  ALTER COLUMN "approvalMode" TYPE "ApprovalMode" USING "approvalMode"::text::"ApprovalMode",
  ALTER COLUMN "approvalMode" SET DEFAULT 'none',
  ADD COLUMN "approvalRequired" TEXT[] DEFAULT ARRAY[]::TEXT[],
  ADD COLUMN "approvalEscalateSeconds" INTEGER;
DROP TYPE "OldApprovalMode";

ALTER TABLE "runs"
  ADD COLUMN "suspendedAt" TIMESTAMPTZ(3),
  ADD COLUMN "suspendedSeconds" INTEGER NOT NULL DEFAULT 0,
  ADD COLUMN "waitsFor" JSONB;

CREATE TYPE "RequestKind" AS ENUM ('tool', 'question', 'form');
CREATE TYPE "RequestState" AS ENUM ('open', 'approved', 'rejected', 'answered', 'expired', 'withdrawn');
CREATE TYPE "AnswerDelivery" AS ENUM ('pending', 'delivered', 'dropped');

CREATE TABLE "run_requests" (
    "id" UUID NOT NULL,
    "runId" UUID NOT NULL,
    "workspaceId" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "missionId" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "kind" "RequestKind" NOT NULL,
    "state" "RequestState" NOT NULL,
    "title" TEXT NOT NULL,
    "preview" TEXT,
    "content" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "escalatesAt" TIMESTAMPTZ(3),
    "escalated" BOOLEAN NOT NULL DEFAULT false,
    "checkAt" TIMESTAMPTZ(3),
    "unlistedAt" TIMESTAMPTZ(3),
    "settledAt" TIMESTAMPTZ(3),
    "answeredBy" TEXT,
    "input" TEXT,
    "note" TEXT,
    "delivery" "AnswerDelivery",
    "sentAt" TIMESTAMPTZ(3),
    "problem" TEXT,
    "problemDetail" TEXT,

    CONSTRAINT "run_requests_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "run_requests_runId_id_idx" ON "run_requests"("runId", "id");

-- Prisma's schema cannot state these. Each covers only the few rows that the engine or a list looks for.
CREATE UNIQUE INDEX run_requests_listed ON run_requests ("runId", key) WHERE "unlistedAt" IS NULL;
CREATE INDEX run_requests_to_check ON run_requests ("checkAt") WHERE "checkAt" IS NOT NULL;
CREATE INDEX run_requests_open ON run_requests ("workspaceId", "createdAt", id) WHERE state = 'open';
CREATE INDEX run_requests_settled ON run_requests ("workspaceId", "settledAt", id) WHERE state <> 'open';
CREATE INDEX runs_resuming ON runs ("agentId", "dueAt", id) WHERE reason = 'resuming';
CREATE INDEX runs_reviewed ON runs ("workspaceId", "reviewedAt", id) WHERE "reviewedAt" IS NOT NULL;
CREATE INDEX runs_unapproved ON runs ("workspaceId", "finishedAt", id) WHERE reason = 'approval_expired';
