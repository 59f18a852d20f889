import { range, sortBy } from 'es-toolkit'
import { MINUTE, SECOND } from '@/lib/base/time'
import { openTestStudio, TEST_START } from '../studio'
import { type Facts, readFacts, type SeenRun } from './facts'
import { follow } from './judge-followers'
import { watchForecasts } from './judge-forecasts'
import { judgeJobs } from './judge-jobs'
import { FAILING_AGENT, retryFailures } from './judge-retries'
import { judgeSlots } from './judge-slots'
import { startMachine } from './machine'
import { type Move, moveOf, reviewAll, type Stage } from './moves'
import { createPeople } from './people'
import { AGENTS, MINUTES, type Scenario } from './scenario'
import { createWorld, current, type ModelAgent, type ModelSchedule, noteOutcome, passTime } from './world'

/** Longer than a back-off, a silence and three checks, one after another. */
const DRAIN_MS = 5 * MINUTE
const DRAIN_STEP_MS = 20 * SECOND

interface Cue {
  at: number
  label: string
  needs: Move['needs']
  act(): Promise<unknown>
}

export interface Verdict {
  breaches: string[]
  /** What was done, and what became of each run, to read after a breach. */
  story: string[]
  runs: SeenRun[]
}

const minuteAt = (minute: number): number => (Math.floor(TEST_START.getTime() / MINUTE) + minute) * MINUTE
const timeOf = (instant: number): string => new Date(instant).toISOString().slice(11, 23)

/** Plays a scenario on the real engine, lets it come to rest, and judges what happened. */
export async function play(scenario: Scenario): Promise<Verdict> {
  const t = await openTestStudio({})
  const world = createWorld()
  const people = await createPeople(t, world)
  const failing = await t.addAgent(FAILING_AGENT)
  const machine = await startMachine(t, world, failing)
  const stage: Stage = { t, world, people, machine, cast: [] }
  const forecasts = watchForecasts(t, world)
  const now = (): number => t.clock.now().getTime()
  const story: string[] = []
  const breaches: string[] = []
  const noted = new Set<string>()

  /** Brings the model up to now. Only its failure policy depends on Studio's outcomes, which are checked separately. */
  async function observe(): Promise<Facts> {
    const facts = await readFacts(t, world)
    for (const run of sortBy(facts.runs, ['finishedAt', 'dueAt'])) {
      if (!run.slot || noted.has(run.id) || !['succeeded', 'failed', 'timed_out'].includes(run.state)) continue
      noted.add(run.id)
      noteOutcome(world, run.schedule, run.finishedAt, run.state !== 'succeeded')
    }
    for (const schedule of world.schedules) passTime(schedule, now())
    return facts
  }

  async function perform({ label, needs, act }: Cue): Promise<void> {
    if (needs === 'database' && machine.state() === 'stopped') await machine.open()
    if (needs !== 'nothing') await observe()
    story.push(`${timeOf(now())} (${machine.state()}) ${label}`)
    await forecasts.around(() => act().then(machine.wake), machine.isSound)
  }

  const possible = ({ needs }: Cue): boolean =>
    needs === 'nothing' || machine.state() === 'up' || (needs === 'database' && machine.state() === 'stopped')

  try {
    await forecasts.around(() => setUp(stage, scenario), machine.isSound)
    const judgeFollower = await follow(t, stage.cast[0] as ModelSchedule)
    const judgeRetries = await retryFailures(t, failing)
    const putOff: Cue[] = []
    for (const cue of cuesOf(stage, scenario)) {
      await machine.passTo(cue.at)
      putOff.push(cue)
      for (let next = putOff.find(possible); next; next = putOff.find(possible)) {
        putOff.splice(putOff.indexOf(next), 1)
        await perform(next)
      }
    }

    await machine.passTo(minuteAt(MINUTES + 1))
    await observe()
    await forecasts.around(() => people.unfreeze().then(machine.wake), machine.isSound)
    await reviewAll(stage, 'approve')
    const calmSince = now()
    for (const job of world.jobs.values()) job.endsAt = Math.min(job.endsAt, calmSince)
    for (const agent of world.agents) agent.behaviour = { ending: 'succeeded', jobMs: 0 }
    let facts: Facts
    const unfinished = (): SeenRun[] => facts.runs.filter((run) => run.open && (run.slot ?? run.dueAt) <= calmSince)
    do {
      await machine.passTo(now() + DRAIN_STEP_MS)
      facts = await observe()
    } while (unfinished().length > 0 && now() < calmSince + DRAIN_MS)

    const minutes = range(minuteAt(0), calmSince + 1, MINUTE)
    breaches.push(
      ...unfinished().map(({ label }) => `${label}: is stuck`),
      ...(await judgeStates(stage)),
      ...(await judgeSlots(t, facts, minutes)),
      ...judgeJobs(facts),
      ...(await judgeFollower()),
      ...(await judgeRetries()),
      ...forecasts.judge(facts),
    )
    return { breaches, story: [...story, ...facts.runs.map(({ label }) => label)], runs: facts.runs }
  } catch (cause) {
    throw new Error(story.join('\n'), { cause })
  } finally {
    await machine.stop()
    await t.close()
  }
}

async function setUp({ world, people, machine, cast }: Stage, { agents, schedules }: Scenario): Promise<void> {
  for (const [index, behaviour] of agents.entries()) await people.addAgent(`agent-${index}`, behaviour, index === 0)
  for (const [index, [policies, { firstMinute, lastMinute }]] of schedules.entries()) {
    const terms = { ...policies, input: { schedule: index }, dayOff: false }
    const agent = world.agents[index % AGENTS] as ModelAgent
    const [startsAt = null, endsAt = null] = [firstMinute, lastMinute].map((minute) => minute && minuteAt(minute))
    cast.push((await people.create(agent, terms, startsAt, endsAt)) as ModelSchedule)
  }
  await machine.wake()
}

function cuesOf(stage: Stage, { steps }: Scenario): Cue[] {
  const cues = steps.flatMap(({ minute, beforeSlotMs, lastsMinutes, endsBeforeSlotMs, action }): Cue[] => {
    const at = minuteAt(minute) - beforeSlotMs
    const until = Math.max(minuteAt(minute + lastsMinutes) - endsBeforeSlotMs, at + 1)
    const { needs, begin, end } = moveOf(stage, action, until)
    const label = JSON.stringify(action)
    const first = { at, needs, act: begin, label: `${label} until ${timeOf(until)}` }
    return end ? [first, { at: until, needs, act: end, label: `end of ${label}` }] : [first]
  })
  return sortBy(cues, ['at'])
}

async function judgeStates({ t, world }: Stage): Promise<string[]> {
  const stored = await t.studio.db.schedule.findMany({ orderBy: { id: 'asc' } })
  return world.schedules.flatMap((schedule, index) => {
    const found = stored.find(({ id }) => id === schedule.id)
    const { state, reason } = current(schedule)
    const agrees = found?.state === state && (state !== 'paused' || found.pauseReason === reason)
    return agrees ? [] : `schedule ${index} is ${found?.state} ${found?.pauseReason}, not ${state} ${reason}`
  })
}
