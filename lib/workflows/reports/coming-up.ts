import { setImmediate as letOthersRun } from 'node:timers/promises'
import { attempt, chunk, sortBy, uniq } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { later } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Db } from '@/lib/db/client'
import { anyOf, selectRows } from '@/lib/db/rows'
import { loadConditions } from '@/lib/subjects/schedules/conditions'
import { visibleTo } from '@/lib/subjects/schedules/find'
import { FORECAST_COLUMNS, type Forecastable } from '@/lib/subjects/schedules/forecast'
import { loadDaysOffForSlots, slotsFor } from '@/lib/subjects/schedules/slots'
import { nextRunOf } from '@/lib/subjects/schedules/upcoming'
import { chooseSchedules, selectIdsByTiming } from '@/lib/workflows/history/chosen-schedules'
import type { Overview } from './schemas'

/** How many schedules each round looks at. The first nearly always settles it. */
const ROUNDS = [25, 1000, 50_000]
const SCHEDULES_PER_BATCH = 1000
const NEVER = Number.POSITIVE_INFINITY

type Candidate = Forecastable & { id: string; name: string; agentId: string }

/** Schedules in the order of the earliest instant at which each could start. */
type Ranking = [scheduleId: string | null, earliest: Date | null][]

/** The schedules that run next. A run is never before its slot, so the search ends once no earlier slot is left. */
export async function findComingUp(studio: Studio, actor: Actor, count: number): Promise<Overview['next']> {
  const { db, clock } = studio
  const now = clock.now()
  const { frozenAt, frozenUntil } = await db.workspace.findUniqueOrThrow({ where: { id: actor.workspaceId } })
  // This only spares reading every schedule to find that none will run.
  if (frozenAt && !frozenUntil) return []

  const freezeEnd = frozenAt && frozenUntil && frozenAt <= now && now < frozenUntil ? frozenUntil : null
  const byTiming = freezeEnd && (await rankFrom(db, actor, freezeEnd))

  const seen = new Set<string>()
  let soonest: (Candidate & { atMs: number })[] = []
  for (const limit of ROUNDS) {
    const rankings = [
      ...(byTiming ? [byTiming.slice(0, limit)] : await rankByStoredTimes(db, actor, limit)),
      await rankByPlannedRun(db, actor, now, limit),
    ]
    const fresh = uniq(rankings.flat().flatMap(([id]) => (id && !seen.has(id) ? id : [])))
    for (const some of chunk(fresh, SCHEDULES_PER_BATCH)) {
      const schedules = await selectRows<Candidate>(db, 'schedules', [...FORECAST_COLUMNS, 'name'], anyOf('id', some))
      const conditions = await loadConditions(studio, db, schedules, now)
      const coming = schedules.flatMap((schedule) => {
        const next = nextRunOf(schedule, conditions, now)
        return next ? { ...schedule, atMs: next.startAt.getTime() } : []
      })
      soonest = sortBy([...soonest, ...coming], ['atMs', 'name']).slice(0, count)
      await letOthersRun()
    }
    for (const id of fresh) seen.add(id)
    const unseenFromMs = Math.min(...rankings.map((list) => list[limit - 1]?.[1]?.getTime() ?? NEVER))
    if ((soonest[count - 1]?.atMs ?? NEVER) <= Math.max(unseenFromMs, Number(freezeEnd ?? 0))) break
  }

  const agents = await db.agent.findMany({
    where: { id: { in: soonest.map(({ agentId }) => agentId) } },
    select: { id: true, displayName: true },
  })
  return soonest.map(({ id, name, agentId, atMs }) => ({
    id,
    name,
    agentDisplayName: agents.find((agent) => agent.id === agentId)?.displayName ?? '',
    at: new Date(atMs).toISOString(),
  }))
}

/** The first schedules by their next slot, and the first by the end of their pause. */
function rankByStoredTimes(db: Db, actor: Actor, take: number): Promise<Ranking[]> {
  const rankBy = async (column: 'nextSlotAt' | 'pausedUntil'): Promise<Ranking> => {
    const where = { ...visibleTo(actor), [column]: { not: null } }
    const select = { id: true, nextSlotAt: true, pausedUntil: true }
    const rows = await db.schedule.findMany({ where, select, orderBy: [{ [column]: 'asc' }, { agentId: 'asc' }], take })
    return rows.map((row) => [row.id, row[column]])
  }
  return Promise.all([rankBy('nextSlotAt'), rankBy('pausedUntil')])
}

async function rankByPlannedRun(db: Db, actor: Actor, now: Date, take: number): Promise<Ranking> {
  const planned = await db.run.findMany({
    where: {
      workspaceId: actor.workspaceId,
      state: 'planned',
      tryNumber: 1,
      dueAt: { gt: now },
      schedule: visibleTo(actor),
    },
    select: { scheduleId: true, dueAt: true },
    orderBy: { dueAt: 'asc' },
    take,
  })
  return planned.map(({ scheduleId, dueAt }) => [scheduleId, dueAt])
}

/** A stored next slot that falls inside a freeze says nothing of what runs first after it, so this asks each timing. */
async function rankFrom(db: Db, actor: Actor, freezeEnd: Date): Promise<Ranking> {
  const timings = await selectIdsByTiming(db, await chooseSchedules(db, actor, {}), Math.max(...ROUNDS))
  const daysOff = await loadDaysOffForSlots(db, timings)
  const withSlots = timings.flatMap(({ ids, ...timing }) => {
    const [, slot] = attempt(() => slotsFor(timing, daysOff).next(later(freezeEnd, -1)))
    return slot ? { ids, slot } : []
  })
  return sortBy(withSlots, [({ slot }) => slot.getTime()]).flatMap(
    ({ ids, slot }): Ranking => ids.split(',').map((id) => [id, slot]),
  )
}
