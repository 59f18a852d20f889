import { type Alert, Prisma, type Tx } from '@/lib/db/client'
import type { AlertKind } from '@/lib/subjects/alerts/kinds'
import { latestFailureOf } from '@/lib/subjects/runs/failure-sql'
import type { Wait } from '@/lib/subjects/runs/row'

export interface TakenEvent extends Omit<Alert, 'subject'> {
  kind: AlertKind
  /** Who asked for its run, if that is a manual one. */
  requesterId: string | null
  waitsFor: Wait | null
  /** Whether its run waits for a tool call to be approved. */
  holdsCall: boolean
  /** Who created its calendar. */
  calendarCreatorId: string | null
  /** Its subject is gone, or it is no longer true. */
  outdated: boolean
}

/** The one query of an idle round. */
export async function hasAlertsToGather(db: Tx, now: Date): Promise<boolean> {
  const [{ found }] = await db.$queryRaw<[{ found: boolean }]>`
    SELECT EXISTS (SELECT FROM alert_events)
      OR EXISTS (SELECT FROM alert_messages WHERE state = 'gathering' AND "closesAt" <= ${now}) AS found`
  return found
}

/** False while another node's transaction is gathering: two at once would each open a message for one recipient. */
export async function tryLockGathering(tx: Tx): Promise<boolean> {
  const [{ locked }] = await tx.$queryRaw<[{ locked: boolean }]>`
    SELECT pg_try_advisory_xact_lock(hashtext('studio.alerts')) AS locked`
  return locked
}

/**
 * Removes the oldest events, and gives them in order with the names of their subjects. The words on the cause are
 * those of the event's run, or for a failing schedule those of its latest failure.
 */
export function takeAlertEvents(tx: Tx, stillTrue: Prisma.Sql, limit: number): Promise<TakenEvent[]> {
  return tx.$queryRaw`
    WITH alert AS (
      DELETE FROM alert_events WHERE id = ANY (ARRAY(SELECT id FROM alert_events ORDER BY at, id LIMIT ${limit}))
      RETURNING *
    )
    SELECT alert.*, agent.slug AS agent, agent."displayName" AS "agentName",
      coalesce(schedule.name, mission.name, agent."displayName", webhook.name, server.name, calendar.name,
        workspace.name) AS name,
      calendar."createdById" AS "calendarCreatorId",
      CASE WHEN run.origin = 'manual' THEN run."actorId" END AS "requesterId", run."waitsFor",
      run."waitsFor" IS NOT NULL AND EXISTS (
        SELECT FROM run_requests WHERE "runId" = run.id AND state = 'open' AND kind = 'tool') AS "holdsCall",
      CASE
        WHEN alert.reason IN ('failures', 'failing') THEN (
          SELECT detail FROM ${latestFailureOf(Prisma.sql`alert."scheduleId"`)} AS failure)
        WHEN run.state IN ('queued', 'starting') THEN run.attempts -> -1 ->> 'detail'
        WHEN run.reason = alert.reason THEN run.detail
      END AS message,
      (alert."agentId" IS NOT NULL AND agent.id IS NULL)
        OR (schedule."deletedAt" IS NOT NULL AND alert.kind <> 'declared_removed')
        OR NOT ${stillTrue} AS outdated
    FROM alert
      LEFT JOIN workspaces AS workspace ON workspace.id = alert."workspaceId"
      LEFT JOIN agents AS agent ON agent.id = alert."agentId"
      LEFT JOIN missions AS mission ON mission.id = alert."missionId"
      LEFT JOIN schedules AS schedule ON schedule.id = alert."scheduleId"
      LEFT JOIN runs AS run ON run.id = alert."runId"
      LEFT JOIN alert_webhooks AS webhook ON webhook.id = alert."webhookId"
      LEFT JOIN tool_servers AS server ON server.id = alert."toolServerId"
      LEFT JOIN calendars AS calendar ON calendar.id = alert."calendarId"
    ORDER BY alert.at, alert.id`
}

/** Removes the alerts of the same kinds and subjects as these, from every message. */
export async function deleteAlertsAbout(tx: Tx, alerts: Pick<Alert, 'kind' | 'subject'>[]): Promise<void> {
  if (alerts.length === 0) return
  await tx.$executeRaw`
    DELETE FROM alerts WHERE (kind, subject) IN (
      SELECT * FROM unnest(${alerts.map(({ kind }) => kind)}::text[], ${alerts.map(({ subject }) => subject)}::text[]))`
}

/** Removes some of the alerts that are no longer true or in no message, and returns how many. */
export function deleteOutdatedAlerts(tx: Tx, stillTrue: Prisma.Sql, limit: number): Promise<number> {
  return tx.$executeRaw`
    DELETE FROM alerts WHERE id = ANY (ARRAY(
      SELECT id FROM alerts AS alert
      WHERE NOT EXISTS (SELECT FROM alert_entries WHERE "alertId" = alert.id) OR NOT ${stillTrue} LIMIT ${limit}))`
}

/** The workspaces that have been frozen since before this instant, and whose owners have not been told. */
export function selectUntoldFreezes(db: Tx, before: Date, now: Date): Promise<{ workspaceId: string }[]> {
  return db.$queryRaw`
    SELECT id AS "workspaceId" FROM workspaces AS workspace
    WHERE "frozenAt" <= ${before} AND ("frozenUntil" IS NULL OR "frozenUntil" > ${now}) AND NOT EXISTS (
      SELECT FROM alerts WHERE kind = 'workspace_frozen' AND subject = workspace.id::text AND at >= "frozenAt")`
}

/** The owners of the missions that schedule each agent of these workspaces. */
export async function selectScheduleOwners(
  tx: Tx,
  workspaceIds: string[],
): Promise<{ workspaceId: string; agentId: string; userId: string }[]> {
  if (workspaceIds.length === 0) return []
  return tx.$queryRaw`
    SELECT DISTINCT "workspaceId", "agentId", "userId" FROM schedules JOIN mission_owners USING ("missionId")
    WHERE "workspaceId" = ANY(${workspaceIds}::uuid[]) AND "deletedAt" IS NULL AND state <> 'ended'`
}

/** Makes the caller's other webhook creations wait, so that they cannot pass the limit together. */
export async function lockMember(tx: Tx, workspaceId: string, userId: string): Promise<void> {
  await tx.$executeRaw`
    SELECT FROM members WHERE "workspaceId" = ${workspaceId}::uuid AND "userId" = ${userId} FOR NO KEY UPDATE`
}
