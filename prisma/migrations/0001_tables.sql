-- CreateEnum
CREATE TYPE "AgentKind" AS ENUM ('remote', 'builtin');

-- CreateEnum
CREATE TYPE "ApprovalMode" AS ENUM ('none', 'all');

-- CreateEnum
CREATE TYPE "AlertMessageState" AS ENUM ('gathering', 'pending', 'sent', 'failed', 'withheld');

-- CreateEnum
CREATE TYPE "WebhookFormat" AS ENUM ('standard', 'slack');

-- CreateEnum
CREATE TYPE "WebhookScope" AS ENUM ('mine', 'workspace');

-- CreateEnum
CREATE TYPE "LinkKind" AS ENUM ('setup', 'sign_in', 'reset');

-- CreateEnum
CREATE TYPE "DeviceState" AS ENUM ('pending', 'approved', 'denied');

-- CreateEnum
CREATE TYPE "RunState" AS ENUM ('planned', 'pending_approval', 'queued', 'starting', 'running', 'succeeded', 'failed', 'timed_out', 'cancelled', 'skipped', 'unknown');

-- CreateEnum
CREATE TYPE "RunOrigin" AS ENUM ('schedule', 'manual');

-- CreateEnum
CREATE TYPE "ScheduleState" AS ENUM ('active', 'paused', 'ended');

-- CreateEnum
CREATE TYPE "PauseReason" AS ENUM ('manual', 'capability_withdrawn', 'failures', 'awaiting_agent', 'unreadable');

-- CreateEnum
CREATE TYPE "OverlapPolicy" AS ENUM ('skip', 'wait');

-- CreateEnum
CREATE TYPE "MissedPolicy" AS ENUM ('latest', 'none', 'all');

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('admin', 'member', 'viewer');

-- CreateTable
CREATE TABLE "agents" (
    "id" UUID NOT NULL,
    "workspaceId" UUID NOT NULL,
    "slug" TEXT NOT NULL,
    "kind" "AgentKind" NOT NULL,
    "displayName" TEXT NOT NULL,
    "description" TEXT NOT NULL DEFAULT '',
    "version" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "schedulable" BOOLEAN NOT NULL,
    "unschedulableReason" TEXT,
    "unschedulableDetail" TEXT,
    "capabilityChangedAt" TIMESTAMPTZ(3) NOT NULL,
    "startable" BOOLEAN NOT NULL,
    "timeoutSeconds" INTEGER NOT NULL DEFAULT 3600,
    "syncAction" TEXT,
    "canStop" BOOLEAN NOT NULL DEFAULT false,
    "hasForm" BOOLEAN NOT NULL DEFAULT false,
    "billingCatalog" JSONB NOT NULL DEFAULT '[]',
    "keyId" TEXT,
    "registrationId" UUID,
    "registeredAt" TIMESTAMPTZ(3),
    "address" TEXT,
    "controllerUrl" TEXT,
    "sealedKey" TEXT,
    "refusedKeyId" TEXT,
    "refusedAddress" TEXT,
    "refusedAt" TIMESTAMPTZ(3),
    "form" JSONB,
    "formLoadedAt" TIMESTAMPTZ(3),
    "formDueAt" TIMESTAMPTZ(3),
    "reachable" BOOLEAN,
    "reachableChangedAt" TIMESTAMPTZ(3),
    "reportsUsage" BOOLEAN NOT NULL DEFAULT false,
    "enabled" BOOLEAN NOT NULL DEFAULT true,
    "maxActionsPerMinute" INTEGER,
    "maxTokensPerDay" INTEGER,
    "maxConcurrentTasks" INTEGER,
    "triggerRoles" JSONB,
    "approvalMode" "ApprovalMode" NOT NULL DEFAULT 'none',
    "approvalExpirySeconds" INTEGER,
    "declared" BOOLEAN NOT NULL DEFAULT false,
    "definition" JSONB,

    CONSTRAINT "agents_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "registrations" (
    "id" UUID NOT NULL,
    "workspaceId" UUID NOT NULL,
    "keyId" TEXT NOT NULL,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL,
    "address" TEXT NOT NULL,
    "accepted" BOOLEAN NOT NULL,
    "agentSlugs" TEXT[],
    "sealedBody" TEXT NOT NULL,

    CONSTRAINT "registrations_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "signing_keys" (
    "id" TEXT NOT NULL,
    "sealedJwk" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "signing_keys_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "alert_events" (
    "id" UUID NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "kind" TEXT NOT NULL,
    "workspaceId" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "missionId" UUID,
    "scheduleId" UUID,
    "runId" UUID,
    "reason" TEXT,

    CONSTRAINT "alert_events_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "alert_messages" (
    "id" UUID NOT NULL,
    "workspaceId" UUID NOT NULL,
    "userId" TEXT NOT NULL,
    "webhookId" UUID,
    "test" BOOLEAN NOT NULL DEFAULT false,
    "groups" JSONB NOT NULL DEFAULT '[]',
    "counted" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,
    "closesAt" TIMESTAMPTZ(3) NOT NULL,
    "readAt" TIMESTAMPTZ(3),
    "state" "AlertMessageState" NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "attemptedAt" TIMESTAMPTZ(3),
    "problem" TEXT,
    "problemDetail" TEXT,

    CONSTRAINT "alert_messages_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "alert_webhooks" (
    "id" UUID NOT NULL,
    "workspaceId" UUID NOT NULL,
    "creatorId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "format" "WebhookFormat" NOT NULL,
    "scope" "WebhookScope" NOT NULL,
    "mutedKinds" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "host" TEXT NOT NULL,
    "sealedUrl" TEXT NOT NULL,
    "sealedSecret" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "alert_webhooks_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "alert_email_opt_outs" (
    "workspaceId" UUID NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "alert_email_opt_outs_pkey" PRIMARY KEY ("workspaceId","userId")
);

-- CreateTable
CREATE TABLE "alert_reminder_rounds" (
    "dueAt" TIMESTAMPTZ(3) NOT NULL,
    "lastScheduleId" UUID,
    "done" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "alert_reminder_rounds_pkey" PRIMARY KEY ("dueAt")
);

-- CreateTable
CREATE TABLE "audit_entries" (
    "id" UUID NOT NULL,
    "workspaceId" UUID NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "authorId" TEXT,
    "authorName" TEXT NOT NULL,
    "via" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "subjectId" TEXT NOT NULL,
    "subjectName" TEXT NOT NULL,
    "details" JSONB NOT NULL,

    CONSTRAINT "audit_entries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "builtin_jobs" (
    "runId" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "heartbeatAt" TIMESTAMPTZ(3) NOT NULL,
    "reservedTokens" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "builtin_jobs_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "secret_check" (
    "id" INTEGER NOT NULL,
    "sealed" TEXT NOT NULL,

    CONSTRAINT "secret_check_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "token_days" (
    "agentId" UUID NOT NULL,
    "day" TIMESTAMPTZ(3) NOT NULL,
    "tokens" DOUBLE PRECISION NOT NULL,
    "shortOf" DOUBLE PRECISION,

    CONSTRAINT "token_days_pkey" PRIMARY KEY ("agentId","day")
);

-- CreateTable
CREATE TABLE "usage_records" (
    "agentId" UUID NOT NULL,
    "idempotencyKey" TEXT NOT NULL,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL,
    "runId" UUID,
    "sku" TEXT NOT NULL,
    "quantity" TEXT NOT NULL,
    "unit" TEXT NOT NULL,
    "costUsd" TEXT,
    "rejection" TEXT,

    CONSTRAINT "usage_records_pkey" PRIMARY KEY ("agentId","idempotencyKey")
);

-- CreateTable
CREATE TABLE "agent_actions" (
    "id" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "agent_actions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "users" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "emailVerified" BOOLEAN NOT NULL DEFAULT false,
    "image" TEXT,
    "locale" TEXT NOT NULL DEFAULT 'en',
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "sessions" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "token" TEXT NOT NULL,
    "ipAddress" TEXT,
    "userAgent" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "accounts" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "providerId" TEXT NOT NULL,
    "password" TEXT,
    "accessToken" TEXT,
    "refreshToken" TEXT,
    "idToken" TEXT,
    "scope" TEXT,
    "accessTokenExpiresAt" TIMESTAMPTZ(3),
    "refreshTokenExpiresAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "accounts_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "verifications" (
    "id" TEXT NOT NULL,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "verifications_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "api_keys" (
    "id" TEXT NOT NULL,
    "configId" TEXT NOT NULL,
    "referenceId" TEXT NOT NULL,
    "workspaceId" UUID,
    "issuedBy" TEXT,
    "name" TEXT,
    "prefix" TEXT,
    "start" TEXT,
    "key" TEXT NOT NULL,
    "lastRequest" TIMESTAMPTZ(3),
    "expiresAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,
    "enabled" BOOLEAN,
    "permissions" TEXT,
    "metadata" TEXT,
    "remaining" INTEGER,
    "refillInterval" INTEGER,
    "refillAmount" INTEGER,
    "lastRefillAt" TIMESTAMPTZ(3),
    "rateLimitEnabled" BOOLEAN,
    "rateLimitTimeWindow" INTEGER,
    "rateLimitMax" INTEGER,
    "requestCount" INTEGER,

    CONSTRAINT "api_keys_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "links" (
    "tokenHash" TEXT NOT NULL,
    "kind" "LinkKind" NOT NULL,
    "userId" TEXT,
    "workspaceId" UUID,
    "issuerId" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "links_pkey" PRIMARY KEY ("tokenHash")
);

-- CreateTable
CREATE TABLE "invitations" (
    "id" UUID NOT NULL,
    "workspaceId" UUID NOT NULL,
    "email" TEXT NOT NULL,
    "role" "Role" NOT NULL,
    "tokenHash" TEXT NOT NULL,
    "issuerId" TEXT,
    "invitedBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "invitations_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "device_logins" (
    "deviceCodeHash" TEXT NOT NULL,
    "userCode" TEXT NOT NULL,
    "clientName" TEXT NOT NULL,
    "address" TEXT NOT NULL,
    "state" "DeviceState" NOT NULL DEFAULT 'pending',
    "workspaceId" UUID,
    "approverId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "polledAt" TIMESTAMPTZ(3),
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "device_logins_pkey" PRIMARY KEY ("deviceCodeHash")
);

-- CreateTable
CREATE TABLE "throttles" (
    "key" TEXT NOT NULL,
    "points" INTEGER NOT NULL,
    "expire" TIMESTAMPTZ(3),

    CONSTRAINT "throttles_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "runs" (
    "id" UUID NOT NULL,
    "workspaceId" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "missionId" UUID NOT NULL,
    "scheduleId" UUID,
    "origin" "RunOrigin" NOT NULL,
    "input" JSON NOT NULL,
    "actorId" TEXT,
    "scheduledFor" TIMESTAMPTZ(3),
    "missedThrough" TIMESTAMPTZ(3),
    "dueAt" TIMESTAMPTZ(3) NOT NULL,
    "nextDueAt" TIMESTAMPTZ(3),
    "backlog" BOOLEAN NOT NULL DEFAULT false,
    "overlap" "OverlapPolicy",
    "missed" "MissedPolicy",
    "catchUpSeconds" INTEGER,
    "requestedBy" TEXT,
    "requestKey" TEXT,
    "requestHash" TEXT,
    "retryOfId" UUID,
    "approved" BOOLEAN NOT NULL DEFAULT false,
    "reviewedBy" TEXT,
    "reviewedAt" TIMESTAMPTZ(3),
    "reviewNote" TEXT,
    "state" "RunState" NOT NULL,
    "reason" TEXT,
    "detail" TEXT,
    "open" BOOLEAN NOT NULL,
    "checkAt" TIMESTAMPTZ(3),
    "deliveryId" UUID,
    "attemptCount" INTEGER NOT NULL DEFAULT 0,
    "attemptAt" TIMESTAMPTZ(3),
    "attempts" JSONB NOT NULL DEFAULT '[]',
    "retryUntil" TIMESTAMPTZ(3),
    "haltedBy" TEXT,
    "mayHaveArrived" BOOLEAN NOT NULL DEFAULT false,
    "confirmed" BOOLEAN NOT NULL DEFAULT false,
    "admittedAt" TIMESTAMPTZ(3),
    "startedAt" TIMESTAMPTZ(3),
    "finishedAt" TIMESTAMPTZ(3),
    "timeoutSeconds" INTEGER,
    "awaitingSince" TIMESTAMPTZ(3),
    "awaitedMs" INTEGER NOT NULL DEFAULT 0,
    "failedChecks" INTEGER NOT NULL DEFAULT 0,
    "stopReason" TEXT,
    "stopSent" BOOLEAN NOT NULL DEFAULT false,
    "syncInput" JSONB,
    "cases" JSONB NOT NULL DEFAULT '[]',
    "result" TEXT,
    "cost" DOUBLE PRECISION,
    "tokens" DOUBLE PRECISION,

    CONSTRAINT "runs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "nodes" (
    "id" UUID NOT NULL,
    "host" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "heartbeatAt" TIMESTAMPTZ(3) NOT NULL,
    "stopped" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "nodes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "clearances" (
    "agentId" UUID NOT NULL,
    "burstId" UUID NOT NULL,
    "begunAt" TIMESTAMPTZ(3),
    "patches" JSON NOT NULL,

    CONSTRAINT "clearances_pkey" PRIMARY KEY ("agentId")
);

-- CreateTable
CREATE TABLE "schedules" (
    "id" UUID NOT NULL,
    "workspaceId" UUID NOT NULL,
    "missionId" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "cron" TEXT NOT NULL,
    "timezone" TEXT NOT NULL,
    "input" JSON NOT NULL,
    "declared" BOOLEAN NOT NULL DEFAULT false,
    "actorId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,
    "deletedAt" TIMESTAMPTZ(3),
    "revision" INTEGER NOT NULL,
    "overlap" "OverlapPolicy" NOT NULL DEFAULT 'skip',
    "missed" "MissedPolicy" NOT NULL DEFAULT 'latest',
    "catchUpSeconds" INTEGER,
    "pauseAfterFailures" INTEGER,
    "timeoutSeconds" INTEGER,
    "spreadSeconds" INTEGER NOT NULL DEFAULT 0,
    "startsAt" TIMESTAMPTZ(3),
    "endsAt" TIMESTAMPTZ(3),
    "calendarIds" UUID[] DEFAULT ARRAY[]::UUID[],
    "estimatedTokens" INTEGER,
    "state" "ScheduleState" NOT NULL,
    "pauseReason" "PauseReason",
    "pausedAt" TIMESTAMPTZ(3),
    "pausedBy" TEXT,
    "pauseNote" TEXT,
    "pausedUntil" TIMESTAMPTZ(3),
    "withdrawnAt" TIMESTAMPTZ(3),
    "nextSlotAt" TIMESTAMPTZ(3),
    "plannedSlotAt" TIMESTAMPTZ(3),
    "failureStreak" INTEGER NOT NULL DEFAULT 0,
    "failingSince" TIMESTAMPTZ(3),
    "skipping" TEXT,
    "inputProblem" JSONB,

    CONSTRAINT "schedules_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "schedule_periods" (
    "scheduleId" UUID NOT NULL,
    "number" INTEGER NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "state" "ScheduleState" NOT NULL,
    "cron" TEXT NOT NULL,
    "timezone" TEXT NOT NULL,
    "startsAt" TIMESTAMPTZ(3),
    "endsAt" TIMESTAMPTZ(3),
    "pauseReason" "PauseReason",
    "pausedBy" TEXT,
    "pauseNote" TEXT,
    "deleted" BOOLEAN NOT NULL,

    CONSTRAINT "schedule_periods_pkey" PRIMARY KEY ("scheduleId","number")
);

-- CreateTable
CREATE TABLE "calendars" (
    "id" UUID NOT NULL,
    "workspaceId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "days" TEXT[],
    "createdById" TEXT,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "calendars_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspaces" (
    "id" UUID NOT NULL,
    "slug" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "frozenAt" TIMESTAMPTZ(3),
    "frozenUntil" TIMESTAMPTZ(3),
    "frozenBy" TEXT,
    "freezeNote" TEXT,

    CONSTRAINT "workspaces_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "members" (
    "workspaceId" UUID NOT NULL,
    "userId" TEXT NOT NULL,
    "role" "Role" NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "members_pkey" PRIMARY KEY ("workspaceId","userId")
);

-- CreateTable
CREATE TABLE "missions" (
    "id" UUID NOT NULL,
    "workspaceId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL DEFAULT '',
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "missions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "mission_owners" (
    "missionId" UUID NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "mission_owners_pkey" PRIMARY KEY ("missionId","userId")
);

-- CreateIndex
CREATE INDEX "agents_workspaceId_keyId_address_idx" ON "agents"("workspaceId", "keyId", "address");

-- CreateIndex
CREATE INDEX "agents_formDueAt_idx" ON "agents"("formDueAt");

-- CreateIndex
CREATE UNIQUE INDEX "agents_workspaceId_slug_key" ON "agents"("workspaceId", "slug");

-- CreateIndex
CREATE INDEX "registrations_workspaceId_receivedAt_idx" ON "registrations"("workspaceId", "receivedAt");

-- CreateIndex
CREATE INDEX "alert_events_at_id_idx" ON "alert_events"("at", "id");

-- CreateIndex
CREATE INDEX "alert_messages_webhookId_id_idx" ON "alert_messages"("webhookId", "id");

-- CreateIndex
CREATE INDEX "alert_messages_state_closesAt_idx" ON "alert_messages"("state", "closesAt");

-- CreateIndex
CREATE INDEX "alert_webhooks_workspaceId_creatorId_idx" ON "alert_webhooks"("workspaceId", "creatorId");

-- CreateIndex
CREATE INDEX "audit_entries_workspaceId_at_id_idx" ON "audit_entries"("workspaceId", "at", "id");

-- CreateIndex
CREATE INDEX "audit_entries_subjectId_at_id_idx" ON "audit_entries"("subjectId", "at", "id");

-- CreateIndex
CREATE INDEX "audit_entries_workspaceId_action_at_id_idx" ON "audit_entries"("workspaceId", "action", "at", "id");

-- CreateIndex
CREATE INDEX "audit_entries_workspaceId_authorId_at_id_idx" ON "audit_entries"("workspaceId", "authorId", "at", "id");

-- CreateIndex
CREATE INDEX "builtin_jobs_agentId_idx" ON "builtin_jobs"("agentId");

-- CreateIndex
CREATE INDEX "usage_records_runId_idx" ON "usage_records"("runId");

-- CreateIndex
CREATE INDEX "agent_actions_agentId_at_idx" ON "agent_actions"("agentId", "at");

-- CreateIndex
CREATE UNIQUE INDEX "users_email_key" ON "users"("email");

-- CreateIndex
CREATE UNIQUE INDEX "sessions_token_key" ON "sessions"("token");

-- CreateIndex
CREATE INDEX "sessions_userId_idx" ON "sessions"("userId");

-- CreateIndex
CREATE INDEX "sessions_expiresAt_idx" ON "sessions"("expiresAt");

-- CreateIndex
CREATE INDEX "accounts_userId_idx" ON "accounts"("userId");

-- CreateIndex
CREATE INDEX "verifications_identifier_idx" ON "verifications"("identifier");

-- CreateIndex
CREATE UNIQUE INDEX "api_keys_key_key" ON "api_keys"("key");

-- CreateIndex
CREATE INDEX "api_keys_workspaceId_id_idx" ON "api_keys"("workspaceId", "id");

-- CreateIndex
CREATE INDEX "api_keys_referenceId_idx" ON "api_keys"("referenceId");

-- CreateIndex
CREATE INDEX "api_keys_expiresAt_idx" ON "api_keys"("expiresAt");

-- CreateIndex
CREATE INDEX "links_userId_idx" ON "links"("userId");

-- CreateIndex
CREATE INDEX "links_workspaceId_issuerId_idx" ON "links"("workspaceId", "issuerId");

-- CreateIndex
CREATE INDEX "links_expiresAt_idx" ON "links"("expiresAt");

-- CreateIndex
CREATE UNIQUE INDEX "invitations_tokenHash_key" ON "invitations"("tokenHash");

-- CreateIndex
CREATE INDEX "invitations_expiresAt_idx" ON "invitations"("expiresAt");

-- CreateIndex
CREATE UNIQUE INDEX "invitations_workspaceId_email_key" ON "invitations"("workspaceId", "email");

-- CreateIndex
CREATE UNIQUE INDEX "device_logins_userCode_key" ON "device_logins"("userCode");

-- CreateIndex
CREATE INDEX "device_logins_expiresAt_idx" ON "device_logins"("expiresAt");

-- CreateIndex
CREATE INDEX "throttles_expire_idx" ON "throttles"("expire");

-- CreateIndex
CREATE INDEX "runs_workspaceId_dueAt_id_idx" ON "runs"("workspaceId", "dueAt", "id");

-- CreateIndex
CREATE INDEX "runs_workspaceId_state_dueAt_id_idx" ON "runs"("workspaceId", "state", "dueAt", "id");

-- CreateIndex
CREATE INDEX "runs_agentId_dueAt_id_idx" ON "runs"("agentId", "dueAt", "id");

-- CreateIndex
CREATE INDEX "runs_missionId_dueAt_id_idx" ON "runs"("missionId", "dueAt", "id");

-- CreateIndex
CREATE INDEX "runs_scheduleId_dueAt_id_idx" ON "runs"("scheduleId", "dueAt", "id");

-- CreateIndex
CREATE UNIQUE INDEX "runs_scheduleId_scheduledFor_key" ON "runs"("scheduleId", "scheduledFor");

-- CreateIndex
CREATE INDEX "schedules_workspaceId_name_id_idx" ON "schedules"("workspaceId", "name", "id");

-- CreateIndex
CREATE INDEX "schedules_missionId_idx" ON "schedules"("missionId");

-- CreateIndex
CREATE INDEX "schedules_agentId_idx" ON "schedules"("agentId");

-- CreateIndex
CREATE UNIQUE INDEX "calendars_workspaceId_name_key" ON "calendars"("workspaceId", "name");

-- CreateIndex
CREATE UNIQUE INDEX "workspaces_slug_key" ON "workspaces"("slug");

-- CreateIndex
CREATE INDEX "members_userId_idx" ON "members"("userId");

-- CreateIndex
CREATE INDEX "missions_workspaceId_name_id_idx" ON "missions"("workspaceId", "name", "id");

-- CreateIndex
CREATE INDEX "mission_owners_userId_idx" ON "mission_owners"("userId");

-- AddForeignKey
ALTER TABLE "agents" ADD CONSTRAINT "agents_workspaceId_fkey" FOREIGN KEY ("workspaceId") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "alert_messages" ADD CONSTRAINT "alert_messages_webhookId_fkey" FOREIGN KEY ("webhookId") REFERENCES "alert_webhooks"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_userId_fkey" FOREIGN KEY ("userId") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "accounts" ADD CONSTRAINT "accounts_userId_fkey" FOREIGN KEY ("userId") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "links" ADD CONSTRAINT "links_userId_fkey" FOREIGN KEY ("userId") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "runs" ADD CONSTRAINT "runs_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "agents"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "runs" ADD CONSTRAINT "runs_missionId_fkey" FOREIGN KEY ("missionId") REFERENCES "missions"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "runs" ADD CONSTRAINT "runs_scheduleId_fkey" FOREIGN KEY ("scheduleId") REFERENCES "schedules"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "schedules" ADD CONSTRAINT "schedules_missionId_fkey" FOREIGN KEY ("missionId") REFERENCES "missions"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "schedules" ADD CONSTRAINT "schedules_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "agents"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "schedule_periods" ADD CONSTRAINT "schedule_periods_scheduleId_fkey" FOREIGN KEY ("scheduleId") REFERENCES "schedules"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "calendars" ADD CONSTRAINT "calendars_workspaceId_fkey" FOREIGN KEY ("workspaceId") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "members" ADD CONSTRAINT "members_workspaceId_fkey" FOREIGN KEY ("workspaceId") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "members" ADD CONSTRAINT "members_userId_fkey" FOREIGN KEY ("userId") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "missions" ADD CONSTRAINT "missions_workspaceId_fkey" FOREIGN KEY ("workspaceId") REFERENCES "workspaces"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "mission_owners" ADD CONSTRAINT "mission_owners_missionId_fkey" FOREIGN KEY ("missionId") REFERENCES "missions"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "mission_owners" ADD CONSTRAINT "mission_owners_userId_fkey" FOREIGN KEY ("userId") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
