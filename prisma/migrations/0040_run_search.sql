CREATE TABLE run_words (
  "runId" UUID NOT NULL,
  "dueAt" TIMESTAMPTZ(3) NOT NULL,
  "missionId" UUID NOT NULL,
  origin "RunOrigin" NOT NULL,
  block INTEGER NOT NULL,
  words tsvector NOT NULL,
  CONSTRAINT run_words_pkey PRIMARY KEY ("runId"),
  CONSTRAINT "run_words_runId_fkey" FOREIGN KEY ("runId") REFERENCES runs (id) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE INDEX run_words_block_idx ON run_words (block);
CREATE INDEX run_words_words_idx ON run_words USING GIN (words);
-- No query could use statistics on the words, and gathering them is slow.
ALTER TABLE run_words ALTER COLUMN words SET STATISTICS 0;

CREATE TABLE search_blocks (
  id INTEGER NOT NULL,
  "workspaceId" UUID NOT NULL,
  first TIMESTAMPTZ(3) NOT NULL,
  last TIMESTAMPTZ(3) NOT NULL,
  runs INTEGER NOT NULL,
  CONSTRAINT search_blocks_pkey PRIMARY KEY (id)
);
CREATE INDEX "search_blocks_workspaceId_last_idx" ON search_blocks ("workspaceId", last);

CREATE TABLE search_queue ("runId" UUID NOT NULL, "workspaceId" UUID NOT NULL);

CREATE TABLE search_backlogs (
  "workspaceId" UUID NOT NULL,
  "dueAt" TIMESTAMPTZ(3) NOT NULL,
  "runId" UUID NOT NULL,
  CONSTRAINT search_backlogs_pkey PRIMARY KEY ("workspaceId")
);

-- The engine indexes the stored runs a few at a time, from each workspace's latest.
INSERT INTO search_backlogs
SELECT workspaces.id, latest."dueAt", 'ffffffff-ffff-ffff-ffff-ffffffffffff' FROM workspaces, LATERAL (
  SELECT "dueAt" FROM runs WHERE "workspaceId" = workspaces.id ORDER BY "dueAt" DESC LIMIT 1) latest;

-- It only appends to a table with no index, so ending a run stays cheap and no writer waits for another.
CREATE FUNCTION queue_for_search() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO search_queue VALUES (NEW.id, NEW."workspaceId");
  RETURN NULL;
END $$;

CREATE TRIGGER search_insert AFTER INSERT ON runs FOR EACH ROW
  WHEN (NEW."finishedAt" IS NOT NULL AND num_nonnulls(NEW.result, NEW.detail) > 0)
  EXECUTE FUNCTION queue_for_search();
CREATE TRIGGER search_update AFTER UPDATE OF "finishedAt", result, detail, state, reason ON runs FOR EACH ROW
  WHEN (NEW."finishedAt" IS NOT NULL AND num_nonnulls(NEW.result, NEW.detail) > 0
    OR OLD."finishedAt" IS NOT NULL AND num_nonnulls(OLD.result, OLD.detail) > 0)
  EXECUTE FUNCTION queue_for_search();
