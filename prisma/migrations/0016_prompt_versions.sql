ALTER TABLE agents ADD COLUMN "promptVersion" INTEGER, ADD COLUMN "draftId" UUID;
CREATE UNIQUE INDEX "agents_workspaceId_draftId_key" ON agents ("workspaceId", "draftId");

CREATE TABLE prompt_versions (
  "agentId" UUID NOT NULL,
  version INTEGER NOT NULL,
  "systemPrompt" TEXT NOT NULL,
  "createdAt" TIMESTAMPTZ(3) NOT NULL,
  "authorName" TEXT,
  via TEXT,
  CONSTRAINT prompt_versions_pkey PRIMARY KEY ("agentId", version),
  CONSTRAINT "prompt_versions_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES agents (id)
    ON DELETE CASCADE ON UPDATE CASCADE
);

-- The prompt that each built-in agent has now becomes its first version.
INSERT INTO prompt_versions ("agentId", version, "systemPrompt", "createdAt")
  SELECT id, 1, definition->>'systemPrompt', "createdAt" FROM agents WHERE definition->>'systemPrompt' IS NOT NULL;
UPDATE agents SET "promptVersion" = 1 WHERE definition->>'systemPrompt' IS NOT NULL;
