import type { Actor } from '@/lib/base/actor'
import type { JsonObject } from '@/lib/base/schemas'
import type { Mission, Tx } from '@/lib/db/client'
import { audit } from '@/lib/subjects/audit/record'
import { missionFinderOf } from '@/lib/subjects/missions/names'
import { storeCap } from '@/lib/subjects/workspace/cap-warnings'
import { capOf } from '@/lib/subjects/workspace/caps'
import type { DeclaredCap } from './cap-entries'
import type { ChangeView } from './schemas'

export interface CapPlan extends DeclaredCap {
  before: number | null
  /** Of the workspace or the mission. */
  name: string
}

/** The caps that differ from those stored. */
export async function planCaps(tx: Tx, workspaceId: string, caps: DeclaredCap[]): Promise<CapPlan[]> {
  if (caps.length === 0) return []
  const workspace = await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId } })
  const findMission = missionFinderOf(await selectMissions(tx, workspaceId))
  return caps.flatMap(({ mission, cap }) => {
    const stored = mission === null ? { ...workspace, name: workspace.slug } : findMission(mission)
    const before = stored ? capOf(stored) : null
    return before === cap ? [] : { mission, cap, before, name: stored?.name ?? mission ?? '' }
  })
}

/** The missions must exist, and all the workspace's agents must be locked. */
export async function storeCaps(tx: Tx, actor: Actor, plans: CapPlan[], now: Date): Promise<void> {
  if (plans.length === 0) return
  const { workspaceId } = actor
  const findMission = missionFinderOf(await selectMissions(tx, workspaceId))
  for (const { mission, name: subjectName, before, cap } of plans) {
    const missionId = mission === null ? undefined : (findMission(mission) as Mission).id
    await storeCap(tx, { workspaceId, missionId }, cap, now)
    const action = missionId ? 'mission.edited' : 'workspace.edited'
    const details = { maxCostPerMonth: { from: before, to: cap } }
    await audit(tx, actor, now, [{ workspaceId, action, subjectId: missionId ?? workspaceId, subjectName, details }])
  }
}

export function capChanges(plans: CapPlan[]): Omit<ChangeView, 'note'>[] {
  return plans.map(({ mission, name, before, cap }) => ({
    action: 'change',
    kind: mission === null ? 'workspace' : 'mission',
    name,
    fields: [{ field: 'maxCostPerMonth', from: before, to: cap }],
  }))
}

export async function exportCaps(tx: Tx, workspaceId: string): Promise<JsonObject & { missions?: { name: string }[] }> {
  const workspace = await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId } })
  const all = await selectMissions(tx, workspaceId)
  const findMission = missionFinderOf(all)
  // Of two missions with one name, a file can only mean the first.
  const missions = all
    .filter((mission) => mission.maxCostPerMonth && findMission(mission.name) === mission)
    .map((mission) => ({ name: mission.name, maxCostPerMonth: capOf(mission) }))
  return { maxCostPerMonth: capOf(workspace) ?? undefined, missions: missions.length > 0 ? missions : undefined }
}

function selectMissions(tx: Tx, workspaceId: string): Promise<Pick<Mission, 'id' | 'name' | 'maxCostPerMonth'>[]> {
  const select = { id: true, name: true, maxCostPerMonth: true } as const
  return tx.mission.findMany({ where: { workspaceId }, select, orderBy: { id: 'asc' } })
}
