import { setTimeout as sleep } from 'node:timers/promises'
import { countBy, once, range } from 'es-toolkit'
import { MINUTE, SECOND } from '@/lib/base/time'
import type { RunView } from '@/lib/subjects/runs/schemas'
import { UNDER_WAY_STATES, WAITING_STATES } from '@/lib/subjects/runs/states'
import { createRest, type Rest } from '@/test/rest'
import { agentsFor } from '../burst'
import { type DatabaseKind, install } from '../installation'
import { arm, ROOMY } from '../studio'
import { type CountingAgent, startCountingAgent } from './agent'
import { type BuiltinLoad, startBuiltinLoad } from './builtin'
import { type ChaosNode, startNode } from './node'
import { listRuns } from './runs'
import { startStandIns } from './stand-ins'
import { type Strike, strikeAround } from './strikes'
import { type Told, tally, type Work } from './tally'

const NODES: Record<DatabaseKind, number> = { embedded: 1, postgres: 3 }
const UNFINISHED = ['planned', ...WAITING_STATES, ...UNDER_WAY_STATES]
const SIGNALS = ['SIGINT', 'SIGTERM']
const SET_UP_MS = MINUTE
/** What is unfinished this long after the last strike is stuck. */
const DRAIN_MS = 3 * MINUTE
/** Under these policies every slot is owed a job, so a skipped one counts as lost. */
const POLICIES = { missed: 'all', overlap: 'wait', catchUpSeconds: 3600 }

export interface ChaosOptions {
  schedules: number
  every: number
  slots: number
  kills: number
  ignoreKeys?: boolean
}

/** Returns whether there were enough kills, and no fault. */
export async function runChaos(kind: DatabaseKind, options: ChaosOptions): Promise<boolean> {
  const { schedules: size, every, slots: mostSlots, kills } = options
  const periodMs = every * MINUTE
  const agent = await startCountingAgent(options)
  const standIns = await startStandIns()
  let builtin: BuiltinLoad | undefined
  const { place, keys, remove } = await install(kind, ROOMY)
  const nodes = await Promise.all(range(NODES[kind]).map(() => startNode(place)))
  const allArmed = (): Promise<unknown> => Promise.all(nodes.map((node) => node.armed()))
  const { url } = nodes[0] as ChaosNode
  const clearAway = once(async () => {
    builtin?.stop()
    await Promise.all(nodes.map((node) => node.end()))
    standIns.stop()
    agent.stop()
    await remove()
  })
  const interrupt = (): void => void clearAway().finally(() => process.exit(1))
  for (const signal of SIGNALS) process.on(signal, interrupt)

  try {
    await allArmed()
    // A page is answered once the dashboard has loaded, which until then slows everything else.
    await fetch(`${url}/favicon.ico`, { method: 'HEAD' })
    const first = Math.ceil((Date.now() + SET_UP_MS) / periodMs) * periodMs
    const terms = { ...POLICIES, startsAt: new Date(first) }
    await arm(url, keys, { size, agents: agentsFor(size), standInUrl: agent.url, terms }, `*/${every} * * * *`)
    const rests = nodes.map((node) => createRest(node.url, keys.apiKey))
    builtin = await startBuiltinLoad(rests, standIns, first)
    if (Date.now() > first) throw new Error('The schedules were not ready by their first slot.')

    const slots: number[] = []
    const strikes: Strike[] = []
    while (killsAmong(strikes).length < kills && slots.length < mostSlots) {
      const slot = first + slots.length * periodMs
      const owed = size * slots.length
      slots.push(slot)
      // A slow machine is left to catch up, since a schedule that falls two slots behind is meant to skip.
      while (agent.work.length < owed && Date.now() < slot - SECOND) await sleep(100)
      if (agent.work.length >= owed) strikes.push(...(await strikeAround(slot, periodMs, nodes)))
      console.log(`${kind}: slot ${slots.length}, ${killsAmong(strikes).length} kills, ${agent.work.length} jobs`)
    }

    const [{ runs, work }, inside] = await Promise.all([
      readOutcome(createRest(url, keys.apiKey), agent, slots, size),
      builtin.finish(killsAmong(strikes).map(({ at }) => at)),
    ])
    await allArmed()
    const faults = tally(size, slots, work, runs.map(toTold))
    const outcomes = countBy(runs, ({ state, reason }) => (reason ? `${state} ${reason}` : state))
    const counts = { slots: size * slots.length, jobs: work.length, repeats: agent.repeats() }
    console.log({ kind, nodes: nodes.length, ...describe(strikes), ...counts, outcomes, ...faults })
    console.log('Built-in runs:', { ...inside.counts, ...inside.faults })
    if (!inside.exercised) console.log('The kills missed every built-in call, or every wait. Ask for more of them.')
    const isFaultless = Object.values({ ...faults, ...inside.faults }).every((count) => count === 0)
    return killsAmong(strikes).length >= kills && inside.exercised && isFaultless
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt)
    await clearAway()
  }
}

function killsAmong(strikes: Strike[]): Strike[] {
  return strikes.filter(({ kind }) => kind === 'kill')
}

function describe(strikes: Strike[]): Record<string, number> {
  const kills = killsAmong(strikes)
  return {
    kills: kills.length,
    killsWithinASecondOfTheSlot: kills.filter(({ afterSlotMs }) => Math.abs(afterSlotMs) <= SECOND).length,
    killsDuringStartUp: kills.filter(({ armed }) => !armed).length,
    suspensions: strikes.filter(({ kind }) => kind === 'suspension').length,
    silencedConnections: strikes.filter(({ kind }) => kind === 'silence').length,
  }
}

/** A job's id is its run's. */
function toTold({ id: jobId, scheduleName, scheduledFor, state }: RunView): Told {
  return { jobId, state, schedule: Number(scheduleName?.split('-')[1]), slot: Date.parse(scheduledFor ?? '') }
}

/** Waits for the runs of the slots that count. The schedules go on firing, and later slots' work is left out. */
async function readOutcome(
  rest: Rest,
  agent: CountingAgent,
  slots: number[],
  size: number,
): Promise<{ runs: RunView[]; work: Work[] }> {
  const last = Math.max(...slots)
  const counted = `&origin=schedule&to=${new Date(last).toISOString()}`
  const later = `&origin=schedule&from=${new Date(last + 1).toISOString()}`
  const some = async (state: string): Promise<boolean> =>
    (await rest<'listRuns'>(`GET /api/runs?limit=1&state=${state}${counted}`)).items.length > 0
  const deadline = Math.max(Date.now(), last) + DRAIN_MS
  while (Date.now() < deadline) {
    await sleep(5 * SECOND)
    if (agent.work.length >= size * slots.length && !(await Promise.all(UNFINISHED.map(some))).includes(true)) break
  }

  const withPlanned = async (filter: string): Promise<RunView[]> => [
    ...(await listRuns(rest, `${filter}&state=planned`)),
    ...(await listRuns(rest, filter)),
  ]
  const runs = await withPlanned(counted)
  const work = [...agent.work]
  const leftOut = new Set((await withPlanned(later)).map(({ id }) => id))
  return { runs, work: work.filter(({ jobId }) => !leftOut.has(jobId)) }
}
