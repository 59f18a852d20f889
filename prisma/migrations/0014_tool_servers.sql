-- CreateEnum
CREATE TYPE "ToolServerAuthorization" AS ENUM ('none', 'needed', 'connected', 'lost');

-- CreateTable
CREATE TABLE "tool_servers" (
    "id" UUID NOT NULL,
    "workspaceId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "sealedUrl" TEXT NOT NULL,
    "sealedHeaders" TEXT NOT NULL,
    "sealedClient" TEXT,
    "allowedTools" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "tools" JSONB NOT NULL DEFAULT '[]',
    "listedAt" TIMESTAMPTZ(3),
    "problem" JSONB,
    "authorization" "ToolServerAuthorization" NOT NULL DEFAULT 'none',
    "sealedGrant" TEXT,
    "grantedAt" TIMESTAMPTZ(3),

    CONSTRAINT "tool_servers_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tool_server_sign_ins" (
    "toolServerId" UUID NOT NULL,
    "userId" TEXT NOT NULL,
    "stateHash" TEXT NOT NULL,
    "sealedFlow" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "tool_server_sign_ins_pkey" PRIMARY KEY ("toolServerId","userId")
);

-- CreateIndex
CREATE UNIQUE INDEX "tool_servers_workspaceId_name_key" ON "tool_servers"("workspaceId", "name");

-- CreateIndex
CREATE UNIQUE INDEX "tool_server_sign_ins_stateHash_key" ON "tool_server_sign_ins"("stateHash");

-- AddForeignKey
ALTER TABLE "tool_server_sign_ins" ADD CONSTRAINT "tool_server_sign_ins_toolServerId_fkey" FOREIGN KEY ("toolServerId") REFERENCES "tool_servers"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AlterTable
ALTER TABLE "alert_events" ADD COLUMN "toolServerId" UUID;

-- AlterTable
ALTER TABLE "alerts" ADD COLUMN "toolServerId" UUID;
