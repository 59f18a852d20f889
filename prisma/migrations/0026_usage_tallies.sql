CREATE TABLE usage_tallies (
  "workspaceId" UUID NOT NULL,
  "subjectId" UUID,
  "missionId" UUID NOT NULL,
  at TIMESTAMPTZ(3) NOT NULL,
  runs INTEGER NOT NULL,
  metered INTEGER NOT NULL,
  priced INTEGER NOT NULL,
  tokens DECIMAL NOT NULL,
  cost DECIMAL NOT NULL,
  facet TEXT NOT NULL,
  grain TEXT NOT NULL,
  model TEXT
);
CREATE UNIQUE INDEX usage_tallies_key
  ON usage_tallies ("workspaceId", facet, grain, at, "subjectId", model, "missionId") NULLS NOT DISTINCT;

CREATE TABLE pruned_histories (
  "workspaceId" UUID NOT NULL,
  through TIMESTAMPTZ(3) NOT NULL,
  CONSTRAINT pruned_histories_pkey PRIMARY KEY ("workspaceId")
);

CREATE TABLE pruned_schedules (
  id UUID NOT NULL,
  "agentId" UUID NOT NULL,
  name TEXT NOT NULL,
  CONSTRAINT pruned_schedules_pkey PRIMARY KEY (id)
);

-- For the part of a day at either end of a period. It leaves out open runs, so starts do not pay for it.
CREATE INDEX runs_spent ON runs ("workspaceId", coalesce("startedAt", "dueAt")) WHERE NOT open;

-- Every closed run becomes a delta again, so that the engine fills both kinds of tally a few at a time.
TRUNCATE run_tallies, run_deltas;
ALTER TABLE run_deltas
  ADD COLUMN "unpricedTokens" DOUBLE PRECISION NOT NULL,
  ADD COLUMN model TEXT,
  ADD COLUMN "modelUsage" JSONB,
  ADD COLUMN deleted BOOLEAN NOT NULL;
INSERT INTO run_deltas
SELECT 1, "workspaceId", "agentId", "missionId", "scheduleId", "dueAt", state, origin, reason, "startedAt", "finishedAt",
  tokens, cost, "usageCost", "unpricedTokens", model, "modelUsage", false
FROM runs WHERE NOT open AND "missedThrough" IS NULL;
ANALYZE run_deltas;

CREATE OR REPLACE FUNCTION record_run_deltas() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NOT OLD.open AND OLD."missedThrough" IS NULL THEN
    INSERT INTO run_deltas VALUES (-1, OLD."workspaceId", OLD."agentId", OLD."missionId", OLD."scheduleId", OLD."dueAt",
      OLD.state, OLD.origin, OLD.reason, OLD."startedAt", OLD."finishedAt", OLD.tokens, OLD.cost, OLD."usageCost",
      OLD."unpricedTokens", OLD.model, OLD."modelUsage", TG_OP = 'DELETE');
  END IF;
  IF NOT NEW.open AND NEW."missedThrough" IS NULL THEN
    INSERT INTO run_deltas VALUES (1, NEW."workspaceId", NEW."agentId", NEW."missionId", NEW."scheduleId", NEW."dueAt",
      NEW.state, NEW.origin, NEW.reason, NEW."startedAt", NEW."finishedAt", NEW.tokens, NEW.cost, NEW."usageCost",
      NEW."unpricedTokens", NEW.model, NEW."modelUsage", false);
  END IF;
  RETURN NULL;
END $$;
