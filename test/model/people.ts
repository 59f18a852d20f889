import { isDeepStrictEqual } from 'node:util'
import { attemptAsync, omit } from 'es-toolkit'
import { StudioError } from '@/lib/base/errors'
import { startOfUtcDay, toIso } from '@/lib/base/time'
import { setSchedulable } from '../history'
import type { TestStudio } from '../studio'
import type { Behaviour } from './scenario'
import { Spans } from './spans'
import {
  ACTIONS_PER_MINUTE,
  ACTIVE,
  current,
  halt,
  type ModelAgent,
  type ModelSchedule,
  obstacleAt,
  revise,
  type Terms,
  type World,
} from './world'

const TOKENS_USED_TODAY = 1000

const isoOf = (instant: number | null): string | null => toIso(instant === null ? null : new Date(instant))

/** Makes a call, which must be accepted exactly when the model allows it. */
async function expecting<Answer>(allowed: boolean, call: Promise<Answer>): Promise<Answer | null> {
  const [error, answer] = await attemptAsync(() => call)
  if (error && (allowed || !(error instanceof StudioError))) throw error
  if (!error && !allowed) throw new Error(`Studio accepted what the rules refuse: ${JSON.stringify(answer)}`)
  return answer
}

type Dates = Pick<ModelSchedule, 'startsAt' | 'endsAt'>

/** An interval needs the start date for itself, so a schedule that has dates keeps to cron. */
function timingOf({ everyMinutes, asInterval }: Terms, { startsAt, endsAt }: Dates) {
  if (asInterval && !startsAt && !endsAt)
    return { cron: null, every: `${everyMinutes}m`, startsAt: '2027-01-01T00:00:00Z' }
  return { cron: `*/${everyMinutes} * * * *`, startsAt: isoOf(startsAt) }
}

export type People = Awaited<ReturnType<typeof createPeople>>

/** What people do. Each changes the model first, since the engine may act on a change before its call returns. */
export async function createPeople(t: TestStudio, world: World) {
  const { admin, call, clock } = t
  const now = (): number => clock.now().getTime()
  const mission = await call(admin, 'createMission', { name: 'Reports' })
  const today = await call(admin, 'createCalendar', { name: 'Today', days: clock.now().toISOString().slice(0, 10) })
  const schedulesOf = (agent: ModelAgent): ModelSchedule[] => world.schedules.filter((each) => each.agent === agent)
  const exists = (schedule: ModelSchedule): boolean => current(schedule).reason !== 'deleted'
  const fieldsOf = (terms: Terms, dates: Dates) => ({
    ...omit(terms, ['everyMinutes', 'asInterval', 'dayOff']),
    ...timingOf(terms, dates),
    calendarIds: terms.dayOff ? [today.id] : [],
  })

  function turn(spans: Spans, on: boolean): void {
    if (on) spans.begin(now())
    else spans.end(now())
  }

  return {
    async addAgent(slug: string, behaviour: Behaviour, canStop: boolean): Promise<void> {
      const { id } = await t.addAgent(slug, { canStop, maxActionsPerMinute: ACTIONS_PER_MINUTE, maxConcurrentTasks: 3 })
      const day = startOfUtcDay(clock.now())
      await t.studio.db.tokenDay.create({ data: { agentId: id, day, tokens: TOKENS_USED_TODAY } })
      const names = ['withdrawn', 'disabled', 'spent', 'approval', 'faulty', 'down']
      const during = Object.fromEntries(names.map((name) => [name, new Spans()])) as ModelAgent['during']
      world.agents.push({ id, slug, behaviour, fault: null, limits: [{ since: now(), most: 3 }], during })
    },
    async create(agent: ModelAgent, terms: Terms, startsAt: number | null, endsAt: number | null) {
      const request = t.addSchedule(agent, {
        ...fieldsOf(terms, { startsAt, endsAt }),
        endsAt: isoOf(endsAt),
        missionId: mission.id,
      })
      const created = await expecting(!agent.during.withdrawn.holdsAt(now()), request)
      if (!created) return null
      const periods = [{ since: now(), terms, ...ACTIVE }]
      const fresh = { pausedUntil: null, withdrawn: false, failuresInARow: 0, halts: [] }
      const schedule: ModelSchedule = { id: created.id, agent, periods, startsAt, endsAt, ...fresh }
      world.schedules.push(schedule)
      return schedule
    },
    async edit(schedule: ModelSchedule, change: Partial<Terms>): Promise<void> {
      const terms = { ...current(schedule).terms, ...change }
      if (exists(schedule) && !isDeepStrictEqual(terms, current(schedule).terms)) revise(schedule, now(), { terms })
      await expecting(
        exists(schedule),
        call(admin, 'updateSchedule', { id: schedule.id, ...fieldsOf(terms, schedule) }),
      )
    },
    async remove(schedule: ModelSchedule): Promise<void> {
      const allowed = exists(schedule)
      revise(schedule, now(), { state: 'ended', reason: 'deleted' })
      halt(world, schedule, now(), 'deleted')
      await expecting(allowed, call(admin, 'deleteSchedule', { id: schedule.id }))
    },
    async pause(schedule: ModelSchedule, until: number | null): Promise<void> {
      const { state, reason } = current(schedule)
      const allowed = state !== 'ended' && (until === null || until > now())
      if (allowed && (state === 'active' || reason === 'manual')) {
        revise(schedule, now(), { state: 'paused', reason: 'manual' })
        schedule.pausedUntil = until
        halt(world, schedule, now(), 'paused')
      }
      await expecting(allowed, call(admin, 'pauseSchedule', { id: schedule.id, until: isoOf(until) }))
    },
    async resume(schedule: ModelSchedule): Promise<void> {
      const { state } = current(schedule)
      const allowed = state !== 'ended' && !schedule.agent.during.withdrawn.holdsAt(now())
      if (allowed && state === 'paused') {
        revise(schedule, now(), ACTIVE)
        Object.assign(schedule, { withdrawn: false, failuresInARow: 0 })
      }
      await expecting(allowed, call(admin, 'resumeSchedule', { id: schedule.id }))
    },
    async trigger(schedule: ModelSchedule): Promise<void> {
      const { agent, id, withdrawn } = schedule
      const barred = withdrawn || agent.during.withdrawn.holdsAt(now()) || obstacleAt(world, agent, now())
      const started = await expecting(exists(schedule) && !barred, call(admin, 'triggerSchedule', { id }))
      if (started) world.manualInputs.set(started.runId, current(schedule).terms.input)
    },
    async decide(decision: keyof World['decisions'], id: string): Promise<void> {
      world.decisions[decision].add(id)
      await call(admin, `${decision}Run`, { id })
    },
    async freeze(until: number | null): Promise<void> {
      const allowed = until === null || until > now()
      if (allowed) world.frozen.begin(now(), until ?? undefined)
      await expecting(allowed, call(admin, 'freezeWorkspace', { until: isoOf(until) }))
    },
    async unfreeze(): Promise<void> {
      world.frozen.end(now())
      await call(admin, 'unfreezeWorkspace', {})
    },
    async setWithdrawn(agent: ModelAgent, withdrawn: boolean): Promise<void> {
      if (agent.during.withdrawn.holdsAt(now()) === withdrawn) return
      turn(agent.during.withdrawn, withdrawn)
      for (const schedule of withdrawn ? schedulesOf(agent) : []) {
        const { state } = current(schedule)
        if (state === 'active') revise(schedule, now(), { state: 'paused', reason: 'capability_withdrawn' })
        schedule.withdrawn ||= state !== 'ended'
        halt(world, schedule, now(), 'capability_withdrawn')
      }
      await setSchedulable(t, agent, !withdrawn)
    },
    async setDisabled(agent: ModelAgent, disabled: boolean): Promise<void> {
      const newly = disabled && !agent.during.disabled.holdsAt(now())
      turn(agent.during.disabled, disabled)
      for (const schedule of newly ? schedulesOf(agent) : []) halt(world, schedule, now(), 'agent_disabled')
      await call(admin, 'updateAgent', { name: agent.slug, enabled: !disabled })
    },
    async setSpent({ during, slug: name }: ModelAgent, spent: boolean): Promise<void> {
      turn(during.spent, spent)
      await call(admin, 'updateAgent', { name, limits: { maxTokensPerDay: TOKENS_USED_TODAY + (spent ? 0 : 1) } })
    },
    async setApproval({ during, slug: name }: ModelAgent, asked: boolean): Promise<void> {
      turn(during.approval, asked)
      await call(admin, 'updateAgent', { name, approval: { mode: asked ? 'all' : 'none' } })
    },
    async setLimit({ limits, slug: name }: ModelAgent, most: number): Promise<void> {
      limits.push({ since: now(), most })
      await call(admin, 'updateAgent', { name, limits: { maxConcurrentTasks: most } })
    },
    async setFault(agent: ModelAgent, fault: ModelAgent['fault']): Promise<void> {
      agent.fault = fault
      turn(agent.during.faulty, fault !== null)
      turn(agent.during.down, fault === 'down')
    },
  }
}
