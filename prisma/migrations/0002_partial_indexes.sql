-- Prisma's schema cannot state these. Each covers only the few rows that the engine or a filter looks for.
CREATE INDEX runs_open_by_agent ON runs ("agentId", state, "dueAt") WHERE open;
CREATE INDEX runs_open_by_schedule ON runs ("scheduleId") WHERE open;
CREATE INDEX runs_to_check ON runs ("checkAt") WHERE "checkAt" IS NOT NULL;
CREATE INDEX runs_queued ON runs ("agentId", origin, "dueAt", id) WHERE state = 'queued' AND reason IS DISTINCT FROM 'overlap';
CREATE INDEX runs_by_reason ON runs ("workspaceId", reason, "dueAt", id) WHERE reason IS NOT NULL;
CREATE INDEX runs_finished ON runs ("workspaceId", "finishedAt", id) WHERE "finishedAt" IS NOT NULL;
CREATE INDEX runs_manual ON runs ("workspaceId", "dueAt", id) WHERE origin = 'manual';
CREATE INDEX runs_by_requester ON runs ("actorId", "dueAt", id) WHERE origin = 'manual';
CREATE UNIQUE INDEX runs_request_key ON runs ("workspaceId", "actorId", "requestKey") WHERE "requestKey" IS NOT NULL;
CREATE INDEX schedules_due ON schedules ("nextSlotAt", "agentId") WHERE "nextSlotAt" IS NOT NULL;
CREATE INDEX schedules_pause_ends ON schedules ("pausedUntil") WHERE "pausedUntil" IS NOT NULL;
CREATE INDEX schedules_ending ON schedules ("endsAt") WHERE "endsAt" IS NOT NULL AND state <> 'ended';
CREATE INDEX alert_messages_of_person ON alert_messages ("workspaceId", "userId", id) WHERE "webhookId" IS NULL;
CREATE INDEX alert_messages_unread ON alert_messages ("workspaceId", "userId") WHERE "webhookId" IS NULL AND "readAt" IS NULL;
CREATE INDEX alert_messages_gathering ON alert_messages ("userId") WHERE state = 'gathering';
