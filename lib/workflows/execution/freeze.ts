import type { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import { toIso } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Tx, Workspace } from '@/lib/db/client'
import { visibleMissionIds } from '@/lib/subjects/access/missions'
import { lockWorkspaceAgents } from '@/lib/subjects/agents/lock'
import { type Author, audit } from '@/lib/subjects/audit/record'
import { mergeTerms, type PauseTerms, requireEndAhead } from '@/lib/subjects/schedules/pause'
import { capOf } from '@/lib/subjects/workspace/caps'
import { currencyOf } from '@/lib/subjects/workspace/currency'
import { isFrozen } from '@/lib/subjects/workspace/freeze'
import type { freezeSchema, WorkspaceView } from '@/lib/subjects/workspace/schemas'
import { readEngineStatus } from '@/lib/workflows/health/status'
import { countRuns } from '@/lib/workflows/history/selection-sql'
import { recordEndOfFreeze, retireFreeze } from './freeze-ends'

export async function getWorkspace(studio: Studio, actor: Actor): Promise<WorkspaceView> {
  const { db, clock } = studio
  const { workspaceId, userId } = actor
  const missionIds = await visibleMissionIds(db, actor)
  const visible = { workspaceId, member: missionIds && { userId, missionIds } }
  const [workspace, engine, pendingApprovals, awaitingRuns] = await Promise.all([
    db.workspace.findUniqueOrThrow({ where: { id: workspaceId } }),
    readEngineStatus(studio),
    countRuns(db, { ...visible, outcomes: [{ states: ['pending_approval'] }] }),
    countRuns(db, { ...visible, outcomes: [{ states: ['running'], reason: 'awaiting' }] }),
  ])
  const { slug, name, frozenAt, frozenBy: by, freezeNote: note, frozenUntil, frozenUntilZone: untilZone } = workspace
  const freeze = frozenAt &&
    isFrozen(workspace, clock.now()) && { at: frozenAt.toISOString(), by, note, until: toIso(frozenUntil), untilZone }
  return {
    slug,
    name,
    freeze: freeze || null,
    currency: currencyOf(workspace),
    maxCostPerMonth: capOf(workspace),
    engineHealthy: engine.healthy,
    pendingApprovals,
    awaitingRuns,
  }
}

export function freezeWorkspace(
  studio: Studio,
  actor: Actor,
  { base, ...requested }: z.output<typeof freezeSchema>,
): Promise<WorkspaceView> {
  return changeFreeze(studio, actor, async (tx, workspace, now) => {
    requireEndAhead(requested, now)
    const stored = isFrozen(workspace, now) ? { note: workspace.freezeNote, until: workspace.frozenUntil } : null
    const terms = mergeTerms('freeze', requested, base, stored, workspace.frozenUntilZone)
    if (terms) await applyFreeze(tx, actor, workspace, terms, now)
  })
}

/** The workspace's agents must be locked. With `since`, the freeze also covers the slots from then until now. */
export async function applyFreeze(
  tx: Tx,
  author: Author,
  workspace: Workspace,
  { note, until = null, untilZone = null, since }: PauseTerms & { since?: Date },
  now: Date,
): Promise<void> {
  const { id, name } = workspace
  const prolongs = isFrozen(workspace, since ?? now)
  if (!prolongs) await retireFreeze(tx, workspace)
  const frozenAt = prolongs ? workspace.frozenAt : (since ?? now)
  await tx.workspace.update({
    where: { id },
    data: {
      frozenAt,
      frozenUntil: until,
      frozenUntilZone: until && untilZone,
      frozenBy: author.name,
      freezeNote: note || null,
    },
  })
  const details = { note, until: until?.toISOString() }
  await audit(tx, author, now, [
    { workspaceId: id, action: 'workspace.frozen', subjectId: id, subjectName: name, details },
  ])
}

export function unfreezeWorkspace(studio: Studio, actor: Actor): Promise<WorkspaceView> {
  return changeFreeze(studio, actor, async (tx, workspace, now) => {
    if (!isFrozen(workspace, now)) return
    const lifted = await tx.workspace.update({ where: { id: workspace.id }, data: { frozenUntil: now } })
    await recordEndOfFreeze(tx, actor, lifted)
  })
}

async function changeFreeze(
  studio: Studio,
  actor: Actor,
  change: (tx: Tx, workspace: Workspace, now: Date) => Promise<void>,
): Promise<WorkspaceView> {
  requireAdmin(actor)
  await studio.db.$transaction(async (tx) => {
    await lockWorkspaceAgents(tx, actor.workspaceId)
    await change(tx, await tx.workspace.findUniqueOrThrow({ where: { id: actor.workspaceId } }), studio.clock.now())
  })
  studio.wake()
  return getWorkspace(studio, actor)
}
