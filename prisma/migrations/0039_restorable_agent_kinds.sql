-- The type is made anew, because a value that is added to one cannot be used in the transaction of a restore.
ALTER TYPE "AgentKind" RENAME TO "OldAgentKind";
CREATE TYPE "AgentKind" AS ENUM ('remote', 'builtin', 'a2a', 'http');
ALTER TABLE "agents" ALTER COLUMN "kind" TYPE "AgentKind" USING "kind"::text::"AgentKind";
DROP TYPE "OldAgentKind";
