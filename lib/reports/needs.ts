import type { Actor } from '@/lib/core/actor'
import { say } from '@/lib/core/phrase'
import type { Studio } from '@/lib/core/studio'
import { DAY, later, MINUTE, toIso } from '@/lib/core/time'
import { type Db, Prisma } from '@/lib/db/client'
import { type AgentTokens, sampleRuns, selectNamedRuns } from '@/lib/db/sql/reports'
import type { RunFilter } from '@/lib/runs/schemas'
import { describeRun } from '@/lib/runs/sentence'
import { visibleTo } from '@/lib/schedules/find'
import { matching } from '@/lib/schedules/list'
import { troubleOf } from '@/lib/schedules/trouble'
import { scanOf } from './scan'
import type { Need } from './schemas'

const SHOWN = 3
/** The rows read for each kind of need, so that the overview stays quick in the middle of a burst. */
export const MAX_COUNTED = 1000

/** Those that Studio paused come first, as they run no more. */
const MOST_PRESSING: Prisma.ScheduleOrderByWithRelationInput[] = [
  { state: 'desc' },
  { failureStreak: 'desc' },
  { id: 'asc' },
]

/** What waits for a person, most pressing first. `tokens` is today's use, with the fullest budget first. */
export async function findNeeds({ db, clock }: Studio, actor: Actor, tokens: AgentTokens[]): Promise<Need[]> {
  const now = clock.now()
  const needs = [
    await schedulesInTrouble(db, actor),
    await unreachableAgents(db, actor),
    await runs(db, actor, 'approval', { state: 'pending_approval' }),
    await runs(db, actor, 'awaiting', { reason: 'awaiting' }, Prisma.sql`open`),
    // Only runs that are old enough are read, so a burst that has just started does not use up the limit.
    await runs(
      db,
      actor,
      'outlasting',
      { state: 'running', to: later(now, -MINUTE) },
      Prisma.sql`"nextDueAt" <= ${now}`,
    ),
    // A scheduled run that failed shows as its schedule's trouble, until another succeeds.
    await runs(
      db,
      actor,
      'failed',
      { origin: 'manual', from: later(now, -DAY) },
      Prisma.sql`state IN ('failed', 'timed_out')`,
    ),
    nearBudget(actor, tokens),
  ]
  return needs.filter(({ count }) => count > 0)
}

async function schedulesInTrouble(db: Db, actor: Actor): Promise<Need> {
  const troubled = await db.schedule.findMany({
    where: matching(actor, { trouble: true }),
    select: { id: true },
    orderBy: MOST_PRESSING,
    take: MAX_COUNTED,
  })
  const shownIds = troubled.slice(0, SHOWN).map(({ id }) => id)
  const first = await db.schedule.findMany({ where: { id: { in: shownIds } }, orderBy: MOST_PRESSING })
  return {
    kind: 'trouble',
    count: troubled.length,
    capped: troubled.length === MAX_COUNTED,
    items: first.map((schedule) => ({
      id: schedule.id,
      name: schedule.name,
      message: troubleOf(schedule, actor.locale)?.message ?? '',
      at: toIso(schedule.pausedAt ?? schedule.failingSince),
    })),
  }
}

/** Those that no schedule of the actor's relies on are left to the Agents page. */
async function unreachableAgents(db: Db, actor: Actor): Promise<Need> {
  const where: Prisma.AgentWhereInput = {
    workspaceId: actor.workspaceId,
    reachable: false,
    enabled: true,
    schedules: { some: { ...visibleTo(actor), state: 'active' } },
  }
  const first = await db.agent.findMany({
    where,
    select: { slug: true, displayName: true, reachableChangedAt: true },
    orderBy: [{ reachableChangedAt: 'desc' }, { slug: 'asc' }],
    take: SHOWN,
  })
  const message = say(actor.locale, 'overview.needs.unreachable')
  return {
    kind: 'unreachable',
    count: first.length < SHOWN ? first.length : await db.agent.count({ where }),
    capped: false,
    items: first.map((agent) => ({
      id: agent.slug,
      name: agent.displayName,
      message,
      at: toIso(agent.reachableChangedAt),
    })),
  }
}

async function runs(
  db: Db,
  actor: Actor,
  kind: Need['kind'],
  filter: RunFilter,
  also = Prisma.sql`true`,
): Promise<Need> {
  const scan = await scanOf(db, actor, filter, MAX_COUNTED)
  const { scanned, count, ids } = await sampleRuns(
    db,
    { ...scan, wanted: Prisma.sql`${scan.wanted} AND ${also}` },
    SHOWN,
  )
  const found = count === 0 ? [] : await selectNamedRuns(db, ids)
  return {
    kind,
    count,
    capped: scanned >= MAX_COUNTED,
    items: found.map((run) => ({
      id: run.id,
      name: run.name,
      message:
        kind === 'outlasting' ? say(actor.locale, 'overview.needs.outlasting') : (describeRun(run, actor.locale) ?? ''),
      at: toIso(run.dueAt),
    })),
  }
}

function nearBudget({ locale }: Actor, tokens: AgentTokens[]): Need {
  const count = tokens[0]?.nearCount ?? 0
  return {
    kind: 'budget',
    count,
    capped: false,
    items: tokens.slice(0, Math.min(count, SHOWN)).map(({ name, displayName, used, budget, spent }) => ({
      id: name,
      name: displayName,
      message: say(locale, spent ? 'overview.needs.budgetSpent' : 'overview.needs.budget', {
        share: used / budget,
        budget,
      }),
      at: null,
    })),
  }
}
