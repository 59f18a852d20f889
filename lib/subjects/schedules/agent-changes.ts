import type { Studio } from '@/lib/context/studio'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { audit, ENGINE } from '@/lib/subjects/audit/record'
import { askToStop } from '@/lib/subjects/runs/life/stop'
import { selectRuns } from '@/lib/subjects/runs/sql'
import { withoutArchived } from './archived'
import { changeSchedules, NOT_PAUSED, pausedFor } from './change'
import { alertOf, auditOf } from './notices'
import { haltRunsOfAgents, pauseForFailures, pauseSchedules } from './stop'
import { storeRunChanges } from './store-runs'
import { loadCurrentSchedules } from './timed-change'

// Call these functions in the transaction that changes the agents, with the agents locked.

/** Pauses the agents' schedules until an owner resumes them. An earlier pause keeps its own reason. */
export async function onAgentsWithdrawn(studio: Studio, tx: Tx, agentIds: string[], now: Date): Promise<void> {
  if (agentIds.length === 0) return
  const reason = 'capability_withdrawn'
  const schedules = await loadCurrentSchedules(studio, tx, 'agentId', agentIds, now)
  const active = schedules.filter(({ state }) => state === 'active')
  const pauses = active.map((schedule) => ({ schedule, patch: { ...pausedFor(reason, now), withdrawnAt: now } }))
  await pauseSchedules(studio, tx, ENGINE, pauses, now)

  const alreadyPaused = schedules.filter(({ state }) => state === 'paused')
  const marks = alreadyPaused.map((schedule) => ({ schedule, patch: { withdrawnAt: now } }))
  await changeSchedules(studio, tx, marks, now)
  await raiseAlerts(
    tx,
    now,
    (await withoutArchived(tx, alreadyPaused)).map((schedule) => alertOf(schedule, reason)),
  )
  // A schedule that has reached its end date may still have a last run waiting.
  await haltRunsOfAgents(studio, tx, agentIds, reason, now)
  // A suspended job of an agent that cannot be started could never go on, so nobody is left to answer it in vain.
  const stranded = await selectRuns(
    tx,
    Prisma.sql`open AND ${anyOf('agentId', agentIds)} AND "suspendedAt" IS NOT NULL
      AND NOT (SELECT startable FROM agents WHERE id = "agentId")`,
  )
  const stops = stranded.map((run) => ({ run, patch: askToStop(run, reason, now) }))
  await storeRunChanges(studio, tx, stops, now)
}

/** Starts the schedules that were only waiting for the agent's first registration. The others wait for an owner. */
export async function onAgentsSchedulable(studio: Studio, tx: Tx, agentIds: string[], now: Date): Promise<void> {
  if (agentIds.length === 0) return
  const schedules = (await loadCurrentSchedules(studio, tx, 'agentId', agentIds, now)).filter(
    ({ state }) => state === 'paused',
  )
  const awaiting = schedules.filter(({ pauseReason }) => pauseReason === 'awaiting_agent')
  await changeSchedules(
    studio,
    tx,
    awaiting.map((schedule) => ({ schedule, patch: { ...NOT_PAUSED, state: 'active' } })),
    now,
  )
  await audit(
    tx,
    ENGINE,
    now,
    awaiting.map((schedule) => auditOf(schedule, 'resumed')),
  )
  const withdrawn = await withoutArchived(
    tx,
    schedules.filter(({ withdrawnAt }) => withdrawnAt),
  )
  await raiseAlerts(
    tx,
    now,
    withdrawn.map((schedule) => alertOf(schedule, 'capability_back')),
  )
}

/** Queues the runs that await an approval which their agent no longer asks for. They then meet the other guards. */
export async function onApprovalChanged(tx: Tx, agentIds: string[], now: Date): Promise<void> {
  if (agentIds.length === 0) return
  await tx.$executeRaw`
    UPDATE runs SET state = 'queued', reason = NULL, "checkAt" = NULL
    WHERE open AND ${anyOf('agentId', agentIds)} AND state = 'pending_approval' AND "checkAt" > ${now}
      AND (SELECT "approvalMode" <> 'all' FROM agents WHERE id = "agentId")`
}

export async function onAgentsDisabled(studio: Studio, tx: Tx, agentIds: string[], now: Date): Promise<void> {
  if (agentIds.length === 0) return
  await pauseForFailures(studio, tx, await haltRunsOfAgents(studio, tx, agentIds, 'agent_disabled', now), now)
}
