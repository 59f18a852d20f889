-- A float goes through its text, since a direct cast would keep only 15 of its digits.
ALTER TABLE runs
  ALTER COLUMN cost TYPE DECIMAL USING cost::text::numeric,
  ALTER COLUMN "usageCost" TYPE DECIMAL USING "usageCost"::text::numeric,
  ADD COLUMN "unpricedTokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
  ADD COLUMN "modelUsage" JSONB;
ALTER TABLE run_deltas
  ALTER COLUMN cost TYPE DECIMAL USING cost::text::numeric,
  ALTER COLUMN "usageCost" TYPE DECIMAL USING "usageCost"::text::numeric;

ALTER TABLE run_steps ADD COLUMN cost DECIMAL;
ALTER TABLE builtin_jobs ADD COLUMN "reservedCost" DECIMAL;
ALTER TABLE agents ADD COLUMN "maxCostPerRun" DOUBLE PRECISION, ADD COLUMN "tokenPrice" DOUBLE PRECISION;
ALTER TABLE missions ADD COLUMN "maxCostPerMonth" DECIMAL;
ALTER TABLE workspaces ADD COLUMN "maxCostPerMonth" DECIMAL;
-- Every start asks which caps are spent, and must not read the missions that have none.
CREATE INDEX missions_capped ON missions (id) WHERE "maxCostPerMonth" IS NOT NULL;

CREATE TABLE cost_months (
  "subjectId" UUID NOT NULL,
  month TIMESTAMPTZ(3) NOT NULL,
  cost DECIMAL NOT NULL,
  "shortOf" DECIMAL,
  "forecastOver" DECIMAL,
  CONSTRAINT cost_months_pkey PRIMARY KEY ("subjectId", month)
);

-- A cap that is set in the month of the upgrade counts what was spent before it.
INSERT INTO cost_months ("subjectId", month, cost)
SELECT subject, date_trunc('month', coalesce("startedAt", "dueAt"), 'UTC'), sum(coalesce(cost, "usageCost"))
FROM runs, unnest(ARRAY["workspaceId", "missionId"]) AS subject
WHERE coalesce(cost, "usageCost") > 0 GROUP BY 1, 2;
