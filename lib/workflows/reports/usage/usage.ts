import { compact, keyBy } from 'es-toolkit'
import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { invalid } from '@/lib/base/errors'
import { readCursor, toPage } from '@/lib/base/paging'
import { say } from '@/lib/base/phrase'
import type { UsageFacet } from '@/lib/base/usage-facets'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { findMission, visibleMissionIds } from '@/lib/subjects/access/missions'
import { inOneSnapshot } from '@/lib/workflows/history/totals-sql'
import { viewFigures } from './figures'
import { spanOf, stepsOf } from './period'
import type { Usage, UsageFilter, UsageItem, usageQuerySchema } from './schemas'
import {
  planForManyRows,
  type SubjectSums,
  selectExtent,
  selectNames,
  selectStepSums,
  selectSubjectSums,
  type UsageScope,
} from './sql'

const MAX_EXPORTED_ITEMS = 50_000

export async function scopeOf(
  { db, clock }: Studio,
  actor: Actor,
  facet: UsageFacet,
  missionId?: string,
): Promise<UsageScope> {
  const missionIds = missionId
    ? [(await findMission(db, actor, missionId, 'missionId')).id]
    : await visibleMissionIds(db, actor)
  return { workspaceId: actor.workspaceId, missionIds, facet, now: clock.now().getTime() }
}

export async function getUsage(
  studio: Studio,
  actor: Actor,
  { limit, cursor, ...filter }: z.output<typeof usageQuerySchema>,
): Promise<Usage> {
  const offset = readCursor(cursor, z.int32().min(0)) ?? 0
  const { db } = studio
  const scope = await scopeOf(studio, actor, filter.by, filter.missionId)
  const { now } = scope
  // One snapshot makes the items add up to the total.
  const { span, step, starts, subjects, sums } = await inOneSnapshot(db, async (tx) => {
    const { first, prunedThrough } = await selectExtent(tx, actor.workspaceId)
    const span = spanOf(filter, prunedThrough)
    const { bounds, ...steps } = stepsOf(span, { from: first?.getTime() ?? now, to: now + 1 })
    await planForManyRows(tx)
    const subjects = await selectSubjectSums(tx, scope, [span.from, span.to], { limit: limit + 1, offset })
    return { span, ...steps, subjects, sums: await selectStepSums(tx, { ...scope, facet: 'mission' }, bounds) }
  })
  const { items, nextCursor } = toPage(subjects, limit, () => offset + limit)
  const byStep = new Map(sums.map((each) => [each.step, each]))
  return {
    from: filter.from ? new Date(span.from).toISOString() : null,
    to: filter.to ? new Date(span.to - 1).toISOString() : null,
    items: await viewItems(db, actor, filter.by, items),
    nextCursor,
    total: viewFigures(byStep.get(null)),
    step,
    steps: starts.map((at, index) => ({ at: new Date(at).toISOString(), ...viewFigures(byStep.get(index)) })),
  }
}

/** Every item at once, since their order changes as runs end, and pages read in turn could repeat or miss one. */
export async function listAllUsage(studio: Studio, actor: Actor, filter: UsageFilter): Promise<UsageItem[]> {
  const { db } = studio
  const scope = await scopeOf(studio, actor, filter.by, filter.missionId)
  const { from, to } = spanOf(filter, (await selectExtent(db, actor.workspaceId)).prunedThrough)
  const subjects = await inOneSnapshot(db, async (tx) => {
    await planForManyRows(tx)
    return selectSubjectSums(tx, scope, [from, to], { limit: MAX_EXPORTED_ITEMS + 1 })
  })
  if (subjects.length > MAX_EXPORTED_ITEMS) throw invalid('from', 'usage.tooMany', { limit: MAX_EXPORTED_ITEMS })
  return viewItems(db, actor, filter.by, subjects)
}

async function viewItems(db: Tx, { locale }: Actor, facet: UsageFacet, subjects: SubjectSums[]): Promise<UsageItem[]> {
  const ids = compact(subjects.map(({ subjectId }) => subjectId))
  const names = keyBy(facet === 'model' ? [] : await selectNames(db, facet, ids), ({ id }) => id)
  const nameless = say(locale, facet === 'model' ? 'usage.noModel' : 'usage.noSchedule')
  return subjects.map(({ subjectId, model, ...sums }) => {
    const id = subjectId ?? model
    const { name = id ?? nameless, displayName = null, deleted = false } = (subjectId && names[subjectId]) || {}
    return { id, name, ...viewFigures(sums), displayName, deleted }
  })
}
