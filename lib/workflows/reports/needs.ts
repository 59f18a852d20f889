import { compact } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { say } from '@/lib/base/phrase'
import { toIso } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Db, Prisma, Schedule } from '@/lib/db/client'
import { type LatestFailure, selectLatestFailures } from '@/lib/subjects/runs/failure-sql'
import { runNeedSchema } from '@/lib/subjects/runs/schemas'
import { describeRun } from '@/lib/subjects/runs/sentence'
import { matching } from '@/lib/subjects/schedules/list'
import { troubleOf } from '@/lib/subjects/schedules/trouble'
import { whereUnreachable } from '@/lib/workflows/history/agent-needs'
import { runFilterSql } from '@/lib/workflows/history/filter'
import { type AgentTokens, sampleRuns, selectNamedRuns } from '@/lib/workflows/history/sql'
import type { Need, Overview } from './schemas'

const SHOWN = 3

/** Those that Studio paused come first, as they run no more. */
const MOST_PRESSING: Prisma.ScheduleOrderByWithRelationInput[] = [
  { pausedAt: { sort: 'desc', nulls: 'last' } },
  { failureStreak: 'desc' },
  { id: 'asc' },
]

/** What waits for a person, most pressing first. `tokens` is today's use, with the fullest budget first. */
export async function findNeeds(studio: Studio, actor: Actor, tokens: AgentTokens[]): Promise<Overview['needs']> {
  const needs = await Promise.all([
    schedulesInTrouble(studio.db, actor),
    unreachableAgents(studio.db, actor),
    runNeeds(studio, actor),
    nearBudget(actor, tokens),
  ])
  return needs
    .flat()
    .filter(({ count }) => count > 0)
    .map((need) => ({ ...need, capped: false }))
}

async function schedulesInTrouble(db: Db, actor: Actor): Promise<Need> {
  // One pass over them gives both their number and their order.
  const all = await db.schedule.findMany({
    where: matching(actor, { trouble: true }),
    select: { id: true },
    orderBy: MOST_PRESSING,
  })
  const ids = all.slice(0, SHOWN).map(({ id }) => id)
  if (ids.length === 0) return { kind: 'trouble', count: 0, items: [] }
  const [first, failures] = await Promise.all([
    db.schedule.findMany({ where: { id: { in: ids } }, orderBy: MOST_PRESSING }),
    selectLatestFailures(db, ids),
  ])
  return {
    kind: 'trouble',
    count: all.length,
    items: first.map((schedule) => ({
      id: schedule.id,
      name: schedule.name,
      message: describeTrouble(schedule, failures, actor),
      at: toIso(schedule.pausedAt ?? schedule.failingSince),
    })),
  }
}

/** A count of failures does not say what to fix, so the cause of the latest comes first. */
function describeTrouble(schedule: Schedule, failures: LatestFailure[], { locale }: Actor): string {
  const trouble = troubleOf(schedule, locale)
  const failing = trouble?.code === 'failing' || trouble?.reason === 'failures'
  const failure = failing && failures.find(({ scheduleId }) => scheduleId === schedule.id)
  return compact([failure && describeRun(failure, locale), trouble?.message]).join(' ')
}

async function unreachableAgents(db: Db, actor: Actor): Promise<Need> {
  const where = whereUnreachable(actor)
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
    items: first.map((agent) => ({
      id: agent.slug,
      name: agent.displayName,
      message,
      at: toIso(agent.reachableChangedAt),
    })),
  }
}

async function runNeeds(studio: Studio, actor: Actor): Promise<Need[]> {
  const { locale } = actor
  const samples = await Promise.all(
    runNeedSchema.options.map(async (kind) => ({
      kind,
      ...(await sampleRuns(studio.db, await runFilterSql(studio, actor, { need: kind }), SHOWN)),
    })),
  )
  const sampled = samples.flatMap(({ ids }) => ids)
  const found = sampled.length === 0 ? [] : await selectNamedRuns(studio.db, sampled)
  return samples.map(({ kind, count, ids }) => ({
    kind,
    count,
    items: found
      .filter(({ id }) => ids.includes(id))
      .map((run) => ({
        id: run.id,
        name: run.name,
        message: kind === 'outlasting' ? say(locale, 'overview.needs.outlasting') : (describeRun(run, locale) ?? ''),
        at: toIso(run.dueAt),
      })),
  }))
}

function nearBudget({ locale }: Actor, tokens: AgentTokens[]): Need {
  const count = tokens[0]?.nearCount ?? 0
  return {
    kind: 'budget',
    count,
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
