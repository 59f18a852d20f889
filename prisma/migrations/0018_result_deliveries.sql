-- The types are made anew, because a value that is added to one cannot be used in the transaction of a restore.
ALTER TYPE "WebhookFormat" RENAME TO "OldWebhookFormat";
ALTER TYPE "WebhookScope" RENAME TO "OldWebhookScope";
CREATE TYPE "WebhookFormat" AS ENUM ('standard', 'slack', 'teams', 'discord');
CREATE TYPE "WebhookScope" AS ENUM ('mine', 'workspace', 'none');
ALTER TABLE "alert_webhooks"
  ALTER COLUMN "format" TYPE "WebhookFormat" USING "format"::text::"WebhookFormat",
  ALTER COLUMN "scope" TYPE "WebhookScope" USING "scope"::text::"WebhookScope",
  ADD COLUMN "nextResultAt" TIMESTAMPTZ(3);
DROP TYPE "OldWebhookFormat", "OldWebhookScope";

ALTER TABLE "schedules" ADD COLUMN "deliver" JSONB;

CREATE TYPE "ResultDeliveryState" AS ENUM ('pending', 'sent', 'failed', 'withheld');

CREATE TABLE "result_deliveries" (
    "id" UUID NOT NULL,
    "runId" UUID NOT NULL,
    "scheduleId" UUID,
    "email" TEXT,
    "webhookId" UUID,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "queued" BOOLEAN NOT NULL DEFAULT false,
    "state" "ResultDeliveryState" NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "attemptedAt" TIMESTAMPTZ(3),
    "problem" TEXT,
    "problemDetail" TEXT,

    CONSTRAINT "result_deliveries_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "delivery_memories" (
    "scheduleId" UUID NOT NULL,
    "resultHash" TEXT,
    "resultDueAt" TIMESTAMPTZ(3),
    "failingRecipients" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "delivery_memories_pkey" PRIMARY KEY ("scheduleId")
);

CREATE INDEX "result_deliveries_runId_idx" ON "result_deliveries"("runId");

ALTER TABLE "result_deliveries" ADD CONSTRAINT "result_deliveries_runId_fkey" FOREIGN KEY ("runId") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "delivery_memories" ADD CONSTRAINT "delivery_memories_scheduleId_fkey" FOREIGN KEY ("scheduleId") REFERENCES "schedules"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Prisma's schema cannot state these. Each leaves out the rows that have nothing to deliver.
CREATE INDEX result_deliveries_pending ON result_deliveries (queued, id) WHERE state = 'pending';
CREATE INDEX schedules_delivering ON schedules (id) WHERE deliver IS NOT NULL;
CREATE INDEX schedules_by_recipient ON schedules USING gin (deliver jsonb_path_ops) WHERE deliver IS NOT NULL;
