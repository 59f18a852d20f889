CREATE TABLE tallied_missions (
  "missionId" UUID NOT NULL,
  "subjectId" UUID NOT NULL,
  CONSTRAINT tallied_missions_pkey PRIMARY KEY ("missionId", "subjectId")
);
CREATE INDEX "tallied_missions_subjectId_idx" ON tallied_missions ("subjectId");

ALTER TABLE usage_tallies ALTER COLUMN "missionId" DROP NOT NULL;
INSERT INTO usage_tallies ("workspaceId", facet, grain, at, "subjectId", runs, metered, priced, tokens, cost)
SELECT "workspaceId", 'agent overall', grain, at, "subjectId", sum(runs), sum(metered), sum(priced), sum(tokens), sum(cost)
FROM usage_tallies WHERE facet = 'agent' GROUP BY "workspaceId", grain, at, "subjectId" ORDER BY "workspaceId", grain, at;
