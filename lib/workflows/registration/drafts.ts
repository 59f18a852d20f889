import { isUndefined, omitBy } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/schemas'
import type { Commit, Created } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import { type Agent, Prisma, type Tx } from '@/lib/db/client'
import { lockMembers } from '@/lib/subjects/access/locks'
import { findMission } from '@/lib/subjects/access/missions'
import { lockAgents } from '@/lib/subjects/agents/lock'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import { viewAgent } from '@/lib/subjects/agents/view'
import { audit } from '@/lib/subjects/audit/record'
import { ensureOwnMission } from '@/lib/subjects/missions/own'
import { addSchedule, readNewTerms } from '@/lib/subjects/schedules/edit'
import type { Terms } from '@/lib/subjects/schedules/store'
import { auditOfAgent, BUILTIN_FIELDS, insertBuiltin, OPTED_IN, requireFreeSlug, writeBuiltin } from './builtin'
import { getCreatedAgent } from './create'
import type { NewBuiltin, SavedAgent, saveAgentDraftSchema, storeAgentDraftSchema } from './schemas'
import { requireSoundApproval, writeSettings } from './update'

// A draft is a built-in agent that admins can start, that nobody can schedule, and that no list shows. It is known by
// an id that its author chose, so that every try and the final save concern one agent. It takes its name when saved.

type Draft = z.output<typeof storeAgentDraftSchema>
type Save = z.output<typeof saveAgentDraftSchema>

const DEFAULTS = { ...Object.fromEntries(BUILTIN_FIELDS.map((field) => [field, null])), description: '' }
const NO_APPROVAL = { mode: 'none', required: null, expirySeconds: null, escalateAfterSeconds: null } as const

export async function storeAgentDraft(studio: Studio, actor: Actor, draft: Draft): Promise<AgentView> {
  requireAdmin(actor)
  return viewAgent(studio, actor, await studio.db.$transaction((tx) => storeDraft(studio, tx, actor, draft)))
}

/** Makes the draft an agent, together with its first schedule, or does neither. It need not have been stored before. */
export async function saveAgentDraft(studio: Studio, actor: Actor, request: Save, commit: Commit): Promise<SavedAgent> {
  requireAdmin(actor)
  const terms = await readTerms(studio, actor, request)
  const saved = await commit(async (tx) => {
    const now = studio.clock.now()
    const { agent: draft, changes } = await writeDraft(studio, tx, actor, request, now)
    const slug = await requireFreeSlug(tx, actor, request.agent.name)
    const agent = await tx.agent.update({
      where: { id: draft.id },
      data: { ...OPTED_IN, slug, triggerRoles: Prisma.DbNull, capabilityChangedAt: now },
    })
    await audit(tx, actor, now, [auditOfAgent(agent, 'created', changes)])
    if (terms) await addSchedule(tx, actor, agent, terms, now)
    return agent
  })
  studio.wake()
  return getSavedAgent(studio, actor, saved)
}

export async function getSavedAgent(studio: Studio, actor: Actor, { id }: Created): Promise<SavedAgent> {
  const agent = await getCreatedAgent(studio, actor, { id })
  const schedule = await studio.db.schedule.findFirst({
    where: { agentId: id, deletedAt: null },
    select: { id: true },
    orderBy: { id: 'asc' },
  })
  return { agent, scheduleId: schedule?.id ?? null }
}

/** A schedule is checked against a stored agent and a mission, so this first makes sure of both. */
async function readTerms(studio: Studio, actor: Actor, { schedule, ...draft }: Save): Promise<Terms | null> {
  if (!schedule) return null
  const { missionId: chosenId, ...fields } = schedule
  const [agent, missionId] = await studio.db.$transaction(async (tx): Promise<[Agent, string]> => {
    const stored = await storeDraft(studio, tx, actor, draft)
    if (chosenId) await findMission(tx, actor, chosenId, 'missionId')
    return [stored, chosenId ?? (await ensureOwnMission(tx, actor, studio.clock.now()))]
  })
  return readNewTerms(studio, actor, agent, missionId, fields)
}

async function storeDraft(studio: Studio, tx: Tx, actor: Actor, draft: Draft): Promise<Agent> {
  const now = studio.clock.now()
  const { agent, changes } = await writeDraft(studio, tx, actor, draft, now)
  if (Object.keys(changes).length > 0) await audit(tx, actor, now, [auditOfAgent(agent, 'drafted', changes)])
  return agent
}

/** Replaces all that the draft holds. It locks the members and the draft. */
async function writeDraft(
  studio: Studio,
  tx: Tx,
  actor: Actor,
  { id, agent: { name, approval, ...fields } }: Draft,
  now: Date,
): Promise<{ agent: Agent; changes: JsonObject }> {
  await lockMembers(tx, actor.workspaceId)
  const draft = (await findAndLockDraft(tx, actor, id)) ?? (await insertDraft(tx, actor, id, now))
  const given: Partial<NewBuiltin> = { ...DEFAULTS, displayName: name, ...omitBy(fields, isUndefined) }
  const defined = await writeBuiltin(tx, actor, draft, given, now)
  const settings = { approval: { ...NO_APPROVAL, ...(approval?.required && { mode: undefined }), ...approval } }
  const { agent, changes } = await writeSettings(studio, tx, defined.agent, settings, now)
  await requireSoundApproval(tx, agent)
  return { agent, changes: { ...defined.changes, ...changes } }
}

async function findAndLockDraft(tx: Tx, { workspaceId }: Actor, draftId: string): Promise<Agent | null> {
  const agent = await tx.agent.findUnique({ where: { workspaceId_draftId: { workspaceId, draftId } } })
  if (!agent) return null
  if (agent.unschedulableReason !== 'draft') {
    const values = { name: agent.displayName }
    throw new StudioError('conflict', 'agents.errors.draftSaved', { field: 'id', values, extra: { agent: agent.slug } })
  }
  await lockAgents(tx, [agent.id])
  return agent
}

function insertDraft(tx: Tx, actor: Actor, draftId: string, now: Date): Promise<Agent> {
  const state = { schedulable: false, unschedulableReason: 'draft', triggerRoles: ['admin'] }
  return insertBuiltin(tx, actor, { slug: `draft-${draftId}`, draftId, ...state }, now)
}
