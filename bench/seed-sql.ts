// The statements of seed.ts. In each INSERT, $1 is the workspace.

import { escapeLiteral } from 'pg'

const SCHEDULES = `jsonb_to_recordset($2) AS s(
  id uuid, name text, "agentId" uuid, "missionId" uuid, cron text, timezone text, "nextSlotAt" timestamptz,
  "lastMs" bigint, "everyMs" bigint, luck float)`

/** A version 7 UUID for the instant, repeatable for one `seed`. */
function idAt(instant: string, seed: string): string {
  return `(lpad(to_hex((extract(epoch FROM ${instant}) * 1000)::bigint), 12, '0')
    || '7' || overlay(left(md5(${seed}), 19) PLACING '8' FROM 4))::uuid`
}

const CUSTOMERS = ['Northwind', 'Contoso', 'Fabrikam', 'Tailspin', 'Adatum', 'Litware', 'Proseware', 'Wingtip']
const RESULTS = [
  'Report: %1$s tickets were triaged for %2$s. Ticket SUP-%3$s was escalated, since the customer has waited two days.',
  'Report: invoice INV-%3$s of %2$s was reconciled. %1$s payments matched, and one refund needs a second look.',
  'Report: all %1$s checks passed. The slowest page was https://status.example.com/%2$s/checks/%3$s, within its budget.',
  '## Report for %2$s\n\n- Revenue rose by %1$s%% against the forecast.\n- Order %3$s shipped late, as the warehouse in Lyon ' +
    'was closed.\n- Three renewals are due this quarter, and none has an owner.\n\nNext, confirm the discount with finance ' +
    'before the contract goes out, and ask the regional office why its pipeline has been flat for six weeks.',
  'Report : %1$s échéances vérifiées pour %2$s. La facture nº %3$s reste impayée, et la relance a été envoyée à l’équipe.',
  'Report: проверено заказов: %1$s. Счёт %3$s клиента %2$s не оплачен, напоминание отправлено.',
  'Report: %2$sの在庫を%1$s件確認しました。注文%3$sは東京の倉庫から出荷されました。',
]
const ERRORS = [
  'The CRM answered 503 Service Unavailable for account %3$s of %2$s.',
  'Rate limit exceeded after %1$s requests. Request id: req_%3$s.',
  'connect ECONNREFUSED 10.0.4.%1$s:5432',
  'KeyError: customer_id is missing from row %1$s of export-%3$s.csv',
]

function oneOf(texts: string[], number: string): string {
  return `(ARRAY[${texts.map(escapeLiteral)}])[(${number}) % ${texts.length} + 1]`
}

/** One of the texts, with a count, a customer and a number that few other runs have. `seed` is a whole number. */
function textFrom(texts: string[], seed: string): string {
  return `format(${oneOf(texts, seed)}, ${seed} % 97 + 2, ${oneOf(CUSTOMERS, `${seed} / 97`)}, ${seed})`
}

/** These last until the end of the transaction, so the timed queries run with the usual settings. */
export const BULK_SETTINGS = `
  SELECT set_config('work_mem', '128MB', true), set_config('maintenance_work_mem', '256MB', true),
    set_config('jit', 'off', true)`

/** The statements that remove and restore the indexes and foreign keys of the runs, apart from the primary key. */
export const SELECT_RUN_INDEXES = `
  SELECT format('DROP INDEX %s', indexrelid::regclass) AS remove, pg_get_indexdef(indexrelid) AS restore
  FROM pg_index WHERE indrelid = 'runs'::regclass AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)
  UNION ALL
  SELECT format('ALTER TABLE runs DROP CONSTRAINT %I', conname),
    format('ALTER TABLE runs ADD CONSTRAINT %I %s', conname, pg_get_constraintdef(oid))
  FROM pg_constraint WHERE conrelid = 'runs'::regclass AND contype = 'f'`

export const INSERT_AGENTS = `
  INSERT INTO agents (id, "workspaceId", slug, kind, "displayName", "createdAt", schedulable, "capabilityChangedAt",
    startable, reachable, "reachableChangedAt", "reportsUsage", "maxTokensPerDay")
  SELECT id, $1, slug, 'remote', name, $3, true, $3, true, slug NOT LIKE '%-_7', $3, true,
    CASE WHEN slug NOT LIKE '%3' THEN 100000000 END
  FROM jsonb_to_recordset($2) AS a(id uuid, slug text, name text)`

export const INSERT_MISSIONS = `
  WITH made AS (
    INSERT INTO missions (id, "workspaceId", name, "createdAt")
    SELECT id, $1, name, $3 FROM jsonb_to_recordset($2) AS m(id uuid, name text) RETURNING id)
  INSERT INTO mission_owners ("missionId", "userId")
  SELECT made.id, "userId" FROM made, members WHERE "workspaceId" = $1 AND role = 'admin'`

/** Four in a hundred have just been paused, and two are failing. */
export const INSERT_SCHEDULES = `
  WITH made AS (
    INSERT INTO schedules (id, "workspaceId", "missionId", "agentId", name, cron, timezone, input, "createdAt",
      "updatedAt", revision, state, "pauseReason", "pausedAt", "pausedBy", "nextSlotAt", "failureStreak", "failingSince")
    SELECT id, $1, "missionId", "agentId", name, cron, timezone, '{"topic":"Sales"}', $3, $3, 1 + paused::int,
      (CASE WHEN paused THEN 'paused' ELSE 'active' END)::"ScheduleState",
      (CASE WHEN luck < 0.01 THEN 'failures' WHEN paused THEN 'manual' END)::"PauseReason",
      CASE WHEN paused THEN $4::timestamptz END, CASE WHEN paused AND luck >= 0.01 THEN 'Admin' END,
      CASE WHEN NOT paused THEN "nextSlotAt" END,
      CASE WHEN luck > 0.98 THEN 3 ELSE 0 END, CASE WHEN luck > 0.98 THEN $4::timestamptz END
    FROM ${SCHEDULES}, LATERAL (SELECT luck < 0.04 AS paused) p RETURNING *)
  INSERT INTO schedule_periods ("scheduleId", number, since, state, cron, timezone, "pauseReason", "pausedBy", deleted)
  SELECT id, 1, "createdAt", 'active', cron, timezone, NULL, NULL, false FROM made
  UNION ALL
  SELECT id, 2, "pausedAt", state, cron, timezone, "pauseReason", "pausedBy", false FROM made WHERE state = 'paused'`

/**
 * Inserts runs for the slots in [$3, $4) milliseconds, except the first $5. One in fifty is a manual start, and a few
 * of the last are open.
 */
export const INSERT_RUNS = `
  WITH slots AS (
    SELECT s.*, back, to_timestamp(("lastMs" - back * "everyMs") / 1000.0) AS due,
      (hashtext(name || back) & 1048575) / 1048576.0::float AS roll, (hashtext(back || name) & 1023) AS size,
      hashtext(back || '-' || name) & 1048575 AS wording
    FROM ${SCHEDULES}, generate_series(
      greatest(0, floor(("lastMs" - $4::bigint) / "everyMs"::float)::int + 1),
      floor(("lastMs" - $3::bigint) / "everyMs"::float)::int) AS back
    ORDER BY due OFFSET $5),
  outcomes AS (
    SELECT *, size % 50 = 0 AS manual, string_to_array(CASE
      WHEN luck > 0.98 AND back < 3 THEN 'failed job_failed'
      WHEN back = 0 AND luck >= 0.04 AND roll < 0.02 THEN
        (ARRAY['running', 'running', 'running awaiting', 'starting', 'pending_approval approval', 'queued overlap'])[size % 6 + 1]
      WHEN roll < 0.91 THEN 'succeeded'
      WHEN roll < 0.935 THEN 'failed job_failed'
      WHEN roll < 0.945 THEN 'failed agent_unreachable'
      WHEN roll < 0.95 THEN 'timed_out timeout'
      WHEN roll < 0.975 THEN 'skipped overlap'
      WHEN roll < 0.985 THEN 'skipped missed'
      WHEN roll < 0.995 THEN 'skipped token_budget'
      WHEN roll < 0.9999 THEN 'cancelled stopped'
      ELSE 'unknown not_followed' END, ' ') AS outcome
    FROM slots)
  INSERT INTO runs (id, "workspaceId", "agentId", "missionId", "scheduleId", origin, input, "scheduledFor", "dueAt",
    "nextDueAt", "requestedBy", state, reason, open, "checkAt", "attemptCount", attempts, confirmed, "admittedAt", "startedAt",
    "finishedAt", "timeoutSeconds", "awaitingSince", tokens, cost, result, detail)
  SELECT ${idAt('due', 'id::text || back')}, $1, "agentId", "missionId", id,
    (CASE WHEN manual THEN 'manual' ELSE 'schedule' END)::"RunOrigin", '{"topic":"Sales"}',
    CASE WHEN NOT manual THEN due END, due, CASE WHEN NOT manual THEN due + "everyMs" * interval '1 ms' END,
    CASE WHEN manual THEN 'Admin' END,
    outcome[1]::"RunState", outcome[2], open, CASE WHEN open THEN $6::timestamptz + interval '1 day' END, sent::int,
    CASE WHEN sent THEN format('[{"number":1,"at":"%1$s","endedAt":"%1$s","failure":null,"detail":null}]',
      to_char(due AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')) ELSE '[]' END::jsonb,
    sent, CASE WHEN sent THEN due END, CASE WHEN sent THEN due + size % 40 * interval '1 ms' END,
    CASE WHEN NOT open THEN due + sent::int * (size + 50) * interval '50 ms' END, CASE WHEN sent THEN 604800 END,
    CASE WHEN outcome[2] = 'awaiting' THEN due END,
    CASE WHEN sent AND NOT open THEN 400 + size * 3 END, CASE WHEN sent AND NOT open THEN (400 + size * 3) * 0.000006 END,
    CASE WHEN outcome[1] = 'succeeded' THEN ${textFrom(RESULTS, 'wording')} END,
    CASE WHEN outcome[2] = 'job_failed' THEN ${textFrom(ERRORS, 'wording')} END
  FROM outcomes, LATERAL (
    SELECT outcome[1] IN ('pending_approval', 'queued', 'starting', 'running') AS open,
      outcome[1] NOT IN ('pending_approval', 'queued', 'skipped') AS sent) facts`

export const INSERT_TOKEN_DAYS = `
  INSERT INTO token_days ("agentId", day, tokens)
  SELECT "agentId", date_trunc('day', "dueAt", 'UTC'), sum(tokens) FROM runs
  WHERE "workspaceId" = $1 AND tokens IS NOT NULL GROUP BY 1, 2 ON CONFLICT DO NOTHING`

export const INSERT_AUDIT = `
  INSERT INTO audit_entries (id, "workspaceId", at, "authorId", "authorName", via, action, "subjectId", "subjectName", details)
  SELECT ${idAt('at', 'action || subject')}, $1, at,
    (SELECT min("userId") FROM members WHERE "workspaceId" = $1 AND role = 'admin'), 'Admin', 'api', action, subject, name, '{}'
  FROM (
    SELECT "createdAt" AS at, 'schedule.created' AS action, id::text AS subject, name FROM schedules WHERE "workspaceId" = $1
    UNION ALL
    SELECT r."dueAt", 'run.requested', r.id::text, s.name FROM runs r JOIN schedules s ON s.id = r."scheduleId"
    WHERE r."workspaceId" = $1 AND origin = 'manual') changes
  ORDER BY at`
