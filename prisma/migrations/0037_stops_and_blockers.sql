-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "blockedById" UUID,
ADD COLUMN     "stoppedAt" TIMESTAMPTZ(3),
ADD COLUMN     "stoppedBy" TEXT;

-- The audit log already names who stopped the runs that are stored.
UPDATE runs SET "stoppedBy" = stop."authorName", "stoppedAt" = stop.at
FROM (
  SELECT DISTINCT ON ("subjectId") "subjectId"::uuid AS id, "authorName", at FROM audit_entries
  WHERE action = 'run.stopped' ORDER BY "subjectId", at
) stop
WHERE runs.id = stop.id;
