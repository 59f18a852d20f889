import { chunk, keyBy, uniq, uniqBy } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import type { Studio } from '@/lib/context/studio'
import type { Agent, Schedule, Tx } from '@/lib/db/client'
import { patchRows } from '@/lib/db/rows'
import type { Form } from '@/lib/forms/schema'
import type { StoredDefinition } from '@/lib/subjects/agents/builtin-definition'
import { recordPromptVersions } from '@/lib/subjects/agents/prompt-versions'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { audit, type Change } from '@/lib/subjects/audit/record'
import { ensureMissions } from '@/lib/subjects/missions/ensure'
import {
  onAgentsDisabled,
  onAgentsSchedulable,
  onAgentsWithdrawn,
  onApprovalChanged,
} from '@/lib/subjects/schedules/agent-changes'
import { pauseAsArchived } from '@/lib/subjects/schedules/archived'
import { flagRejectedInputs } from '@/lib/subjects/schedules/input-check'
import { type Draft, type Edit, editSchedules, insertSchedules, removeSchedules } from '@/lib/subjects/schedules/store'
import { applyTimedChanges, loadCurrentSchedules } from '@/lib/subjects/schedules/timed-change'
import { alertsOf } from './alerts'
import { storeCaps } from './caps'
import { dropKeptPauses, keepPauses } from './kept-pauses'
import type { Plan } from './plan'
import type { AgentPlan } from './plan-agent'
import { storeCurrency } from './plan-currency'
import { storeSecrets } from './secrets'
import { storeConnections } from './stored-connections'

/** A new schedule's row, period and audit entry take several kilobytes in memory, so few are built at a time. */
const INSERTED_AT_ONCE = 500

/** Carries out a plan in batches. Its agents must exist and be locked. */
export async function storePlan(studio: Studio, tx: Tx, actor: Actor, plan: Plan, now: Date): Promise<void> {
  if (plan.currency) await storeCurrency(tx, actor, plan.currency, now)
  await storeConnections(studio, tx, actor, plan.connections)
  const missions = uniq([...plan.newMissions, ...plan.schedules.map(({ mission }) => mission)])
  const missionIds = await ensureMissions(tx, actor, actor.workspaceId, missions, now)
  await storeSecrets(studio, tx, actor, plan.connections)
  await storeCaps(tx, actor, plan.caps, now)
  await storeAgents(tx, actor, plan.agents, now)

  const current = await currentRowsOf(studio, tx, plan, now)
  const edits: Edit[] = []
  const drafts: Draft[] = []
  for (const { agent, stored, id, mission, terms: rest, pause } of plan.schedules) {
    const terms = { ...rest, missionId: missionIds.get(mission) as string }
    if (stored) edits.push({ schedule: current(stored), terms })
    else
      drafts.push({
        id,
        agent: { ...rowOf(agent), schedulable: agent.after.schedulable },
        terms,
        declared: true,
        pause,
      })
  }
  const removed = plan.removed.map(({ schedule }) => current(schedule))
  await keepPauses(tx, removed)
  await removeSchedules(studio, tx, actor, removed, now)
  await editSchedules(studio, tx, actor, edits, now)

  // This must follow the edits, which rely on the schedules as they were read. New schedules are not affected by it, so
  // they are added afterwards.
  const idsWhere = (test: (agent: AgentPlan) => unknown): string[] =>
    plan.agents.filter(test).map((agent) => rowOf(agent).id)
  await onAgentsWithdrawn(
    studio,
    tx,
    idsWhere(({ withdrawn }) => withdrawn),
    now,
  )
  await onAgentsSchedulable(
    studio,
    tx,
    idsWhere(({ patch }) => patch.schedulable),
    now,
  )
  await onAgentsDisabled(
    studio,
    tx,
    idsWhere(({ patch }) => patch.enabled === false),
    now,
  )
  await onApprovalChanged(
    tx,
    idsWhere(({ patch }) => patch.approvalMode),
    now,
  )
  for (const some of chunk(drafts, INSERTED_AT_ONCE)) {
    await dropKeptPauses(tx, await insertSchedules(tx, actor, some, now))
  }
  const archivedIds = plan.schedules.flatMap(({ id, archived }) => (archived ? id : []))
  await pauseAsArchived(studio, tx, actor, await loadCurrentSchedules(studio, tx, 'id', archivedIds, now), now)
  await raiseAlerts(tx, now, alertsOf(plan, studio.settings))

  const rejecting = plan.schedules.filter(({ rejected }) => rejected).map(({ agent }) => rowOf(agent))
  for (const { id, form } of uniqBy(rejecting, ({ id }) => id)) await flagRejectedInputs(tx, id, form as Form, now)
}

/** A pause or a schedule that the plan read may have reached its end. Returns a look-up of the row as it is now. */
async function currentRowsOf(studio: Studio, tx: Tx, plan: Plan, now: Date): Promise<(read: Schedule) => Schedule> {
  const read = [
    ...plan.schedules.flatMap(({ stored }) => stored ?? []),
    ...plan.removed.map(({ schedule }) => schedule),
  ]
  const current = keyBy(await applyTimedChanges(studio, tx, read, now), ({ id }) => id)
  return (schedule) => current[schedule.id] ?? schedule
}

async function storeAgents(tx: Tx, actor: Actor, agents: AgentPlan[], now: Date): Promise<void> {
  const patches = agents.map((agent) => ({
    ...agent.patch,
    id: rowOf(agent).id,
    capabilityChangedAt: agent.patch.schedulable === undefined ? undefined : now,
  }))
  await patchRows(tx, 'agents', patches)
  const prompts = agents.flatMap((agent) => {
    const { promptVersion: version, definition } = agent.patch
    return version
      ? { agentId: rowOf(agent).id, version, systemPrompt: (definition as StoredDefinition).systemPrompt }
      : []
  })
  await recordPromptVersions(tx, { name: actor.name, via: 'file' }, now, prompts)
  await audit(tx, actor, now, agents.map(auditOf))
}

function auditOf(agent: AgentPlan): Change {
  const { id: subjectId, slug: subjectName, workspaceId, declared } = rowOf(agent)
  const verb = !agent.after.declared ? 'undeclared' : declared ? 'updated' : 'declared'
  // Prompts may be large or private, so the log says only that they changed.
  const details = agent.fields.map(({ field, ...change }) => [field, field === 'systemPrompt' ? {} : change])
  return { workspaceId, action: `agent.${verb}`, subjectId, subjectName, details: Object.fromEntries(details) }
}

function rowOf({ stored }: AgentPlan): Agent {
  return stored as Agent
}
