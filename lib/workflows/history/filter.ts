import { compact } from 'es-toolkit'
import { NIL } from 'uuid'
import type { Actor } from '@/lib/base/actor'
import { DAY, earliest, later, latest, MINUTE } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Prisma } from '@/lib/db/client'
import { visibleMissionIds } from '@/lib/subjects/access/missions'
import type { RunFilter, RunNeed } from '@/lib/subjects/runs/schemas'
import { boundedSelectionSql, type RunOutcome, type RunSelection } from './selection-sql'

type Reader = Pick<Studio, 'db' | 'clock'>

/** A search is no condition on runs: `searchRuns` applies it to the selection. */
type Filter = Omit<RunFilter, 'search'> & { search?: never }

/** The filter for each need. The overview's count and the list that it links to both use it, so they agree. */
const NEEDS: Record<RunNeed, (now: Date) => RunOutcome & Pick<RunSelection, 'from' | 'to' | 'nextDueBy'>> = {
  approval: () => ({ states: ['pending_approval'] }),
  awaiting: () => ({ states: ['running'], reason: 'awaiting' }),
  // Slots are at least a minute apart, so a burst that has just started need not be read.
  outlasting: (now) => ({ states: ['running'], nextDueBy: now, to: later(now, -MINUTE) }),
  // A scheduled run that failed shows as its schedule's trouble, until another succeeds.
  failed: (now) => ({ states: ['failed', 'timed_out'], origin: 'manual', from: later(now, -DAY) }),
}

const FOR_PERSON: RunOutcome = { states: ['pending_approval', 'running'], reasons: ['approval', 'awaiting'] }

/** The runs that match and that the actor may see, as an owner or as the one who asked. */
export async function selectionOf({ db, clock }: Reader, actor: Actor, filter: Filter): Promise<RunSelection> {
  const { workspaceId, userId } = actor
  const { scheduleId, agent: slug, missionId, state, reason, origin, started } = filter
  const { from, to, nextDueBy, ...needed } = filter.need ? NEEDS[filter.need](clock.now()) : {}
  const missionIds = await visibleMissionIds(db, actor)
  // The agent's id is looked up first, so that PostgreSQL's query planner can tell how common its runs are.
  const agent = slug
    ? await db.agent.findUnique({ where: { workspaceId_slug: { workspaceId, slug } }, select: { id: true } })
    : undefined
  return {
    workspaceId,
    member: missionIds && { userId, missionIds },
    agentId: slug && (agent?.id ?? NIL),
    missionId,
    scheduleId,
    outcomes: [{ states: state && [state], reason, origin }, needed, filter.forPerson ? FOR_PERSON : {}],
    started,
    nextDueBy,
    from: narrowest(latest, filter.from, from),
    to: narrowest(earliest, filter.to, to),
  }
}

/** Returns the same selection as `selectionOf`, as an SQL condition on `runs`. */
export async function runFilterSql(studio: Reader, actor: Actor, filter: Filter): Promise<Prisma.Sql> {
  return boundedSelectionSql(studio.db, await selectionOf(studio, actor, filter))
}

function narrowest(choose: typeof latest, ...bounds: (Date | undefined)[]): Date | undefined {
  const given = compact(bounds)
  return given.length > 0 ? given.reduce(choose) : undefined
}
