-- AlterEnum
ALTER TYPE "AgentKind" ADD VALUE 'a2a';
ALTER TYPE "AgentKind" ADD VALUE 'http';

-- AlterTable
ALTER TABLE "agents" ADD COLUMN     "honoursKey" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "scheduledStart" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "sealedEndpoint" TEXT;

-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "remoteId" TEXT;
