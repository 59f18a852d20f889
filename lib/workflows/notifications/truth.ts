import { forecastMonth, utcMonthOf } from '@/lib/base/month'
import { startOfUtcDay } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { Prisma } from '@/lib/db/client'
import { ALERT_KINDS, type AlertKind } from '@/lib/subjects/alerts/kinds'
import { needsMending } from '@/lib/subjects/schedules/trouble'
import { capMonths, IS_CAP_SPENT } from '@/lib/subjects/workspace/cap-sql'
import { NEAR_BUDGET } from '@/lib/subjects/workspace/caps'

const { sql } = Prisma

/** Of a row named `alert`. */
type Condition = (now: Date, defaultBudget: number) => Prisma.Sql

// With EXISTS, the planner could choose to read every schedule or run once, instead of the one that is named.
function scheduleIs(condition: Prisma.Sql): Prisma.Sql {
  return sql`(SELECT "deletedAt" IS NULL AND (${condition}) FROM schedules WHERE id = alert."scheduleId") IS TRUE`
}

function runIs(condition: Prisma.Sql): Prisma.Sql {
  return sql`(SELECT ${condition} FROM runs WHERE id = alert."runId") IS TRUE`
}

function hasUsed(share: number, now: Date, defaultBudget: number): Prisma.Sql {
  const day = startOfUtcDay(now)
  return sql`alert.at >= ${day} AND EXISTS (
    SELECT FROM token_days JOIN agents ON agents.id = "agentId" WHERE "agentId" = alert."agentId" AND day = ${day}
      AND greatest(tokens, "shortOf") >= ${share}::float * coalesce("maxTokensPerDay", ${defaultBudget}::float))`
}

function capIs(condition: Prisma.Sql, now: Date): Prisma.Sql {
  return sql`alert.at >= ${utcMonthOf(now).from} AND (SELECT ${condition} FROM ${capMonths(now)} months
    WHERE "subjectId" = coalesce(alert."missionId", alert."workspaceId")) IS TRUE`
}

const WITHDRAWN = scheduleIs(sql`state = 'paused' AND "withdrawnAt" IS NOT NULL`)
const SCHEDULABLE = sql`EXISTS (SELECT FROM agents WHERE id = alert."agentId" AND schedulable)`

/** What must hold for an alert to be shown or sent. One that tells of the past has no condition. */
const CONDITIONS: Record<AlertKind, Condition | null> = {
  capability_withdrawn: () => sql`${WITHDRAWN} AND NOT ${SCHEDULABLE}`,
  capability_back: () => sql`${WITHDRAWN} AND ${SCHEDULABLE}`,
  paused_by_studio: () => scheduleIs(sql`state = 'paused' AND "pauseReason"::text = alert.reason`),
  input_rejected: () => scheduleIs(sql`state <> 'ended' AND "inputProblem" IS NOT NULL`),
  upstream_stopped: () => scheduleIs(sql`state = 'active' AND "upstreamProblem" = alert.reason`),
  still_broken: () => scheduleIs(needsMending(sql`alert.at`)),
  recovered: () => scheduleIs(sql`"failingSince" IS NULL`),
  // A run that is then skipped or cancelled raises no second alert, so this one stays.
  start_stalled: () =>
    sql`${runIs(sql`state IN ('queued', 'starting', 'skipped', 'cancelled') AND NOT confirmed`)}
      AND ${scheduleIs(sql`state <> 'paused' AND "setbackReason" IS NOT NULL`)}`,
  approval_waiting: () => runIs(sql`state = 'pending_approval'`),
  request_escalated: () =>
    sql`(SELECT true FROM run_requests WHERE "runId" = alert."runId" AND state = 'open' AND escalated LIMIT 1) IS TRUE`,
  job_awaiting: () => runIs(sql`open AND reason = 'awaiting'`),
  budget_near: (...today) => sql`${hasUsed(NEAR_BUDGET, ...today)} AND NOT (${hasUsed(1, ...today)})`,
  budget_spent: (...today) => hasUsed(1, ...today),
  cap_spent: (now) => capIs(IS_CAP_SPENT, now),
  cap_near: (now) => capIs(sql`cost >= cap * ${NEAR_BUDGET}::numeric AND NOT ${IS_CAP_SPENT}`, now),
  cap_forecast: (now) => capIs(sql`cost * ${forecastMonth(1, now)}::numeric > cap AND NOT ${IS_CAP_SPENT}`, now),
  workspace_frozen: (now) =>
    sql`EXISTS (SELECT FROM workspaces WHERE id = alert."workspaceId"
      AND "frozenAt" <= alert.at AND ("frozenUntil" IS NULL OR "frozenUntil" > ${now}))`,
  webhook_gone: () =>
    sql`EXISTS (SELECT FROM alert_webhooks WHERE id = alert."webhookId" AND "disabledReason" = 'gone')`,
  authorization_lost: () =>
    sql`EXISTS (SELECT FROM tool_servers WHERE id = alert."toolServerId" AND "authorization" = 'lost')`,
  calendar_ending: () =>
    sql`EXISTS (SELECT FROM calendars WHERE id = alert."calendarId"
      AND "holidayCountry" IS NULL AND days[cardinality(days)] = alert.reason)`,
  first_failure: null,
  delivery_failed: null,
  run_unfinished: null,
  slot_skipped: null,
  file_not_applied: null,
  guard_loosened: null,
  declared_removed: null,
}

/** These stay true. Any other alert is also replaced by a newer one of its kind about the same subject. */
export const PAST_KINDS = ALERT_KINDS.filter((kind) => !CONDITIONS[kind])

/** The condition that a row named `alert` is still true. */
export function stillTrue({ clock, settings }: Pick<Studio, 'clock' | 'settings'>): Prisma.Sql {
  const cases = ALERT_KINDS.flatMap((kind) => {
    const condition = CONDITIONS[kind]?.(clock.now(), settings.limits.maxTokensPerDay)
    return condition ? sql`WHEN ${kind} THEN ${condition}` : []
  })
  return sql`CASE alert.kind ${Prisma.join(cases, ' ')} ELSE true END`
}
