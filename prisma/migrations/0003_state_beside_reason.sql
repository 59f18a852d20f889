-- With the state in the index, a filter on a reason and a state that seldom meet reads no row that it will not show.
DROP INDEX runs_by_reason;
CREATE INDEX runs_by_reason ON runs ("workspaceId", reason, "dueAt", id, state) WHERE reason IS NOT NULL;
