import fc from 'fast-check'
import { MINUTE, SECOND } from '@/lib/base/time'

export const MINUTES = 8
export const AGENTS = 3
const SCHEDULES = 9

/** Times before a slot that fall around each step of a start: planning, preparing, pre-approval and the instant. */
const LAST_MOMENTS_MS = [0, 1, 50, 101, 102, 1000, 1700, 5000, 15_000, 16_000, MINUTE - 1]

const beforeSlotMs = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom(...LAST_MOMENTS_MS) },
  { weight: 1, arbitrary: fc.nat(MINUTE - 1) },
)

const policies = {
  everyMinutes: fc.constantFrom(1, 1, 1, 2, 3),
  /** Whether the minutes are given as an interval instead of cron. The slots are the same. */
  asInterval: fc.boolean(),
  overlap: fc.constantFrom('skip' as const, 'wait' as const),
  missed: fc.constantFrom('latest' as const, 'none' as const, 'all' as const),
  pauseAfterFailures: fc.constantFrom(null, null, null, 1, 2),
  timeoutSeconds: fc.constantFrom(null, 30, 100),
  spreadSeconds: fc.constantFrom(0, 0, 0, 20),
}

const schedule = fc.nat(SCHEDULES - 1)
const agent = fc.nat(AGENTS - 1)
const behaviour = fc.record({
  ending: fc.constantFrom('succeeded' as const, 'succeeded' as const, 'failed' as const),
  jobMs: fc.constantFrom(0, 0, 3 * SECOND, 59 * SECOND, 70 * SECOND, 150 * SECOND),
})

function kind<Kind extends string, Fields>(
  weight: number,
  name: Kind,
  fields: { [Name in keyof Fields]: fc.Arbitrary<Fields[Name]> },
) {
  const arbitrary = fc.record<Fields>(fields).map((values) => ({ kind: name, ...(values as Fields) }))
  return { weight, arbitrary }
}

/** An engine fails after this many more statements, or next to a start's request. */
const fuse = fc.oneof(fc.nat(60), fc.constantFrom('before_request' as const, 'after_request' as const))

const action = fc.oneof(
  kind(8, 'edit', { schedule, terms: fc.record(policies, { requiredKeys: [] }) }),
  kind(1, 'dayOff', { schedule }),
  kind(8, 'pause', { schedule, timed: fc.boolean() }),
  kind(3, 'resume', { schedule }),
  kind(1, 'replace', { schedule }),
  kind(6, 'trigger', { schedule }),
  kind(2, 'stop', { run: fc.nat(9) }),
  kind(1, 'freeze', { timed: fc.boolean() }),
  kind(2, 'withdraw', { agent, resume: fc.constantFrom(true, true, false) }),
  kind(1, 'disable', { agent }),
  kind(1, 'spendBudget', { agent }),
  kind(2, 'askApproval', { agent, verdict: fc.constantFrom('approve' as const, 'reject' as const, 'ignore' as const) }),
  kind(2, 'limit', { agent, most: fc.constantFrom(1, 2, 5) }),
  kind(5, 'behave', { agent, behaviour }),
  kind(5, 'misbehave', {
    agent,
    fault: fc.constantFrom(...(['down', 'error', 'refuse', 'lose_answer', 'hang'] as const)),
  }),
  kind(3, 'crash', { fuse }),
  kind(2, 'loseDatabase', { fuse }),
  kind(1, 'restart', {}),
  kind(1, 'suspend', {}),
)

/** An action begins just before a whole minute. One that lasts is undone just before the same or a later one. */
const step = fc.record({
  minute: fc.integer({ min: 1, max: MINUTES }),
  beforeSlotMs,
  lastsMinutes: fc.constantFrom(0, 0, 0, 1, 1, 2, 3),
  endsBeforeSlotMs: beforeSlotMs,
  action,
})

const dates = fc.record({ firstMinute: fc.constantFrom(null, null, 2), lastMinute: fc.constantFrom(null, null, 6) })

export const scenarios = fc.record({
  agents: fc.array(behaviour, { minLength: AGENTS, maxLength: AGENTS }),
  schedules: fc.array(fc.tuple(fc.record(policies), dates), { minLength: SCHEDULES, maxLength: SCHEDULES }),
  // Several short lists make a long one likely, and still shrink to nothing.
  steps: fc.array(fc.array(step, { maxLength: 10 }), { minLength: 8, maxLength: 8 }).map((lists) => lists.flat()),
})

type Drawn<Arbitrary> = Arbitrary extends fc.Arbitrary<infer Value> ? Value : never

export type Scenario = Drawn<typeof scenarios>
export type Action = Drawn<typeof action>
export type Policies = Scenario['schedules'][number][0]
export type Behaviour = Drawn<typeof behaviour>
export type Fuse = Drawn<typeof fuse>
export type AgentFault = Extract<Action, { kind: 'misbehave' }>['fault']
