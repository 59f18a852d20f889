ALTER TABLE "agents" ADD COLUMN "offersOutputs" BOOLEAN NOT NULL DEFAULT false;

ALTER TABLE "runs" ADD COLUMN "outputsDueAt" TIMESTAMPTZ(3), ADD COLUMN "succeededAt" TIMESTAMPTZ(3);

CREATE TABLE "run_outputs" (
    "runId" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "content" TEXT,
    "cut" BOOLEAN NOT NULL DEFAULT false,
    "attempts" INTEGER NOT NULL,
    "retrying" BOOLEAN NOT NULL,
    "failure" TEXT,
    "detail" TEXT,

    CONSTRAINT "run_outputs_pkey" PRIMARY KEY ("runId","key")
);

ALTER TABLE "run_outputs" ADD CONSTRAINT "run_outputs_runId_fkey" FOREIGN KEY ("runId") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Prisma's schema cannot state this. It leaves out the runs that have nothing to load.
CREATE INDEX runs_outputs_due ON runs ("outputsDueAt") WHERE "outputsDueAt" IS NOT NULL;

-- The jobs that await a person are checked at once, which opens their forms. A code is not the agent's words.
UPDATE runs SET "checkAt" = least("checkAt", "awaitingSince"),
  detail = CASE WHEN detail !~ '^([a-z0-9]+([_.:-][a-z0-9]+)*|[A-Z0-9]+(_[A-Z0-9]+)+)$' THEN detail END
WHERE open AND state = 'running' AND reason = 'awaiting';
