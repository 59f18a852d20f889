import { partition } from 'es-toolkit'
import type { Studio } from '@/lib/context/studio'
import type { PauseReason, Tx } from '@/lib/db/client'
import { columnList } from '@/lib/db/rows'
import { lockAgents } from '@/lib/subjects/agents/lock'
import type { AlertKind } from '@/lib/subjects/alerts/kinds'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { type Author, audit, ENGINE } from '@/lib/subjects/audit/record'
import { halt } from '@/lib/subjects/runs/life/attempt'
import type { AgentRow, AttemptRow } from '@/lib/subjects/runs/row'
import { deletePlannedAhead, selectUnsettled } from '@/lib/subjects/runs/sql'
import type { RunReason } from '@/lib/subjects/runs/states'
import { TIMING_KINDS } from '@/lib/timing/timing'
import { changeSchedules, pausedFor, type ScheduleChange } from './change'
import { alertOf, auditOf } from './notices'
import type { ScheduleRow } from './row'
import { type StoreParts, storeRunChanges } from './store-runs'
import { loadCurrentSchedules } from './timed-change'

type Paused = Pick<
  ScheduleRow,
  'id' | 'workspaceId' | 'agentId' | 'missionId' | 'name' | 'pauseReason' | 'pauseNote' | 'pausedUntil'
>

const TIMING = columnList([...TIMING_KINDS, 'timezone', 'startsAt'])

/** Owners are alerted to the pauses that no person chose. */
const ALERT_BY_REASON: Partial<Record<PauseReason, AlertKind>> = {
  capability_withdrawn: 'capability_withdrawn',
  failures: 'paused_by_studio',
  unreadable: 'paused_by_studio',
}

/**
 * The one way to pause schedules: it stores each change, cancels the runs that have not begun, audits and alerts.
 * Their agents must be locked.
 */
export async function pauseSchedules(
  studio: Studio,
  tx: Tx,
  author: Author,
  changes: ScheduleChange[],
  now: Date,
  verb: 'paused' | 'restored' = 'paused',
): Promise<void> {
  await afterPausing(studio, tx, author, await changeSchedules(studio, tx, changes, now), now, verb)
}

export async function pauseForFailures(studio: Studio, tx: Tx, ids: string[], now: Date): Promise<void> {
  if (ids.length === 0) return
  const active = (await loadCurrentSchedules(studio, tx, 'id', ids, now)).filter(({ state }) => state === 'active')
  const changes = active.map((schedule) => ({ schedule, patch: pausedFor('failures', now) }))
  await pauseSchedules(studio, tx, ENGINE, changes, now)
}

/**
 * Pauses a schedule that cannot be read. It is done in SQL, since the row may not even load. The pause is dated back to
 * cover the slots that could not be planned and so have no runs.
 */
export async function pauseUnreadable(studio: Studio, tx: Tx, { id, agentId }: AgentRow, now: Date): Promise<void> {
  await lockAgents(tx, [agentId])
  const paused = await tx.$queryRaw<Paused[]>`
    WITH due AS (
      SELECT id, greatest("updatedAt", least("nextSlotAt" - interval '1 ms', ${now})) AS since FROM schedules
      WHERE id = ${id}::uuid AND ("nextSlotAt" IS NOT NULL OR "pausedUntil" <= ${now}
        OR least("endsAt", "onlySlotAt") <= ${now} AND state <> 'ended')),
    paused AS (
      UPDATE schedules SET state = 'paused', "pauseReason" = 'unreadable', "pausedAt" = ${now}, "pausedBy" = NULL,
        "pauseNote" = NULL, "pausedUntil" = NULL, "endsAt" = CASE WHEN "endsAt" > ${now} THEN "endsAt" END,
        "nextSlotAt" = NULL, "plannedSlotAt" = NULL, "onlySlotAt" = NULL, "updatedAt" = since, revision = revision + 1
      FROM due WHERE schedules.id = due.id RETURNING schedules.*),
    period AS (
      INSERT INTO schedule_periods ("scheduleId", number, since, state, ${TIMING}, "pauseReason", deleted)
      SELECT id, revision, "updatedAt", state, ${TIMING}, "pauseReason", false FROM paused)
    SELECT id, "workspaceId", "agentId", "missionId", name, "pauseReason", "pauseNote", "pausedUntil" FROM paused`
  if (paused.length === 0) return
  await deletePlannedAhead(tx, [id], now)
  await afterPausing(studio, tx, ENGINE, paused, now, 'paused')
}

async function afterPausing(
  studio: Studio,
  tx: Tx,
  author: Author,
  schedules: Paused[],
  now: Date,
  verb: 'paused' | 'restored',
): Promise<void> {
  const [withdrawn, others] = partition(schedules, ({ pauseReason }) => pauseReason === 'capability_withdrawn')
  await haltRunsOfSchedules(studio, tx, withdrawn, 'capability_withdrawn', now)
  await haltRunsOfSchedules(studio, tx, others, 'paused', now)
  const entries = schedules.map((schedule) => {
    const { pauseReason: reason, pauseNote, pausedUntil } = schedule
    return auditOf(schedule, verb, { reason, note: pauseNote ?? undefined, until: pausedUntil?.toISOString() })
  })
  await audit(tx, author, now, entries)
  const events = schedules.flatMap((schedule) => {
    const kind = schedule.pauseReason && ALERT_BY_REASON[schedule.pauseReason]
    return kind ? alertOf(schedule, kind, kind === 'paused_by_studio' ? schedule.pauseReason : undefined) : []
  })
  await raiseAlerts(tx, now, events)
}

/** Cancels the schedules' runs that have not begun, and ends the retries of those that have. */
export async function haltRunsOfSchedules(
  studio: Studio,
  tx: Tx,
  schedules: { id: string }[],
  reason: RunReason,
  now: Date,
): Promise<void> {
  if (schedules.length === 0) return
  const ids = schedules.map(({ id }) => id)
  await haltRuns(studio, tx, await selectUnsettled(tx, 'scheduleId', ids), reason, now)
}

/**
 * Halts these agents' scheduled runs. Future slots are left to admission, since the cause may be over by then. Returns
 * the ids of the schedules that have now failed too often, since a failure counts once its retry is cancelled.
 */
export async function haltRunsOfAgents(
  studio: StoreParts,
  tx: Tx,
  agentIds: string[],
  reason: RunReason,
  now: Date,
): Promise<string[]> {
  const runs = await selectUnsettled(tx, 'agentId', agentIds)
  const due = runs.filter((run) => run.state !== 'planned' || (run.scheduledFor ?? now) <= now)
  return haltRuns(studio, tx, due, reason, now)
}

export function haltRuns(
  studio: StoreParts,
  tx: Tx,
  runs: AttemptRow[],
  reason: RunReason,
  now: Date,
): Promise<string[]> {
  const changes = runs.map((run) => ({ run, patch: halt(run, reason, now) }))
  return storeRunChanges(studio, tx, changes, now)
}
