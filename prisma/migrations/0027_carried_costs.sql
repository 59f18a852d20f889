CREATE TABLE carried_costs (
  "runId" UUID NOT NULL,
  "workspaceId" UUID NOT NULL,
  "missionId" UUID NOT NULL,
  "agentId" UUID NOT NULL,
  "scheduleId" UUID,
  day TIMESTAMPTZ(3) NOT NULL,
  "spentAt" TIMESTAMPTZ(3) NOT NULL,
  cost DECIMAL NOT NULL,
  model TEXT
);
CREATE UNIQUE INDEX carried_costs_key ON carried_costs ("workspaceId", day, "runId", model) NULLS NOT DISTINCT;
