-- Holds every schedule that is in trouble, and few others. The states are left out of the condition because PostgreSQL
-- cannot match them with a query whose states are cast from text.
CREATE INDEX schedules_in_trouble ON schedules ("workspaceId")
WHERE "deletedAt" IS NULL AND ("pauseReason" IS NOT NULL OR "inputProblem" IS NOT NULL OR "failureStreak" > 0
  OR "setbackState" IS NOT NULL OR "upstreamProblem" IS NOT NULL);
