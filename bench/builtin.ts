import { fork } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { range, round } from 'es-toolkit'
import type { Page } from '@/lib/base/paging'
import { MINUTE, SECOND } from '@/lib/base/time'
import type { RunView } from '@/lib/subjects/runs/schemas'
import { startStudioProcess } from '@/test/process'
import { createRest, type Rest } from '@/test/rest'
import type { StepFigures } from './builtin-stand-in'
import { agentsFor } from './burst'
import { type DatabaseKind, install } from './installation'
import { startStandIn } from './stand-in'
import { arm, ROOMY } from './studio'
import { cpuMs, memoryMb } from './usage'

/** Schedules of a remote agent, spread over each minute, so that some fall due while the built-in runs work. */
const PROBES = 30
const SET_UP_MS = 20 * SECOND
const GIVE_UP_AFTER_MS = 10 * MINUTE

export interface BuiltinOptions {
  databases: DatabaseKind[]
  size: number
}

/** Prints what Studio adds to each step when many built-in runs, with three tool calls each, fall due together. */
export async function measureBuiltin({ databases, size }: BuiltinOptions): Promise<void> {
  const rows = []
  for (const database of databases) rows.push({ database, ...(await measure(database, size)) })
  console.log(`\n${size} built-in runs at once. Goals: stepP95Ms under 50, peakMb under 1024, and no slot delayed`)
  console.table(rows)
}

async function measure(database: DatabaseKind, size: number): Promise<object> {
  const standIns = fork(new URL('builtin-stand-in.ts', import.meta.url))
  const url = `http://127.0.0.1:${(await once(standIns, 'message'))[0]}`
  async function readFigures(): Promise<StepFigures> {
    standIns.send('read')
    return (await once(standIns, 'message'))[0]
  }
  const remote = await startStandIn({})
  const { place, keys, remove } = await install(database, {
    ...ROOMY,
    STUDIO_MAX_ACTIONS_PER_MINUTE: '1000',
    AI_PROVIDER: 'openai-compatible',
    AI_BASE_URL: `${url}/v1`,
    AI_MODEL: 'stand-in',
  })
  const studio = await startStudioProcess(place)
  try {
    const pid = studio.child.pid ?? 0
    const rest = createRest(studio.url, keys.apiKey)
    await arm(studio.url, keys, { size: 0, agents: 1, standInUrl: remote.url })
    await rest('POST /api/tool-servers', { name: 'tickets', url: `${url}/mcp` })
    const slot = Math.ceil((Date.now() + SET_UP_MS) / MINUTE) * MINUTE
    await addAgents(rest, size, slot)
    const probeOffsets = await addProbes(rest)

    await sleep(slot - Date.now())
    const cpuBefore = cpuMs(pid)
    do await sleep(SECOND)
    while ((await readFigures()).finishedRuns < size && Date.now() < slot + GIVE_UP_AFTER_MS)
    const usedCpuMs = cpuMs(pid) - cpuBefore
    // The last runs' ends are stored, and the last probes arrive.
    await sleep(2 * SECOND)

    const ends = await readEnds(rest)
    const end = Math.max(...ends)
    const { gapsMs, mostAtOnce, connections } = await readFigures()
    const gaps = gapsMs.toSorted((one, other) => one - other)
    const quantile = (share: number): number => round(gaps[Math.ceil(gaps.length * share) - 1] ?? Number.NaN, 1)
    const lateMs = latenessOf(probeOffsets, await remote.take(), slot, end)
    return {
      succeeded: ends.length,
      stepP50Ms: quantile(0.5),
      stepP95Ms: quantile(0.95),
      wholeMs: end - slot,
      cpuMsPerRun: round(usedCpuMs / size),
      peakMb: memoryMb(pid, 'peak'),
      mostAtOnce,
      connections,
      slotsMeanwhile: lateMs.length,
      worstSlotLateMs: Math.max(0, ...lateMs),
    }
  } finally {
    await studio.stop()
    await remove()
    remote.stop()
    standIns.kill()
  }
}

async function addAgents(rest: Rest, size: number, slot: number): Promise<void> {
  const count = agentsFor(size)
  const cron = `${new Date(slot).getUTCMinutes()} * * * *`
  const agents = range(count).map((agent) => ({
    name: `digest-${agent}`,
    systemPrompt: 'You keep the support team informed.',
    toolServers: ['tickets'],
    schedules: range(agent, size, count).map((run) => ({
      name: `digest-${run}`,
      cron,
      timezone: 'UTC',
      taskPrompt: `Digest ${run}`,
    })),
  }))
  await rest('POST /api/config', { yaml: JSON.stringify({ agents: [{ name: 'agent-0' }, ...agents] }) })
}

/** Returns how far into each minute each of them is due. */
async function addProbes(rest: Rest): Promise<number[]> {
  const { id: missionId } = await rest<'createMission'>('POST /api/missions', { name: 'Probes' })
  const terms = { agent: 'agent-0', name: 'probe', missionId, cron: '* * * * *', timezone: 'UTC', spreadSeconds: 59 }
  const offsets = []
  for (const _ of range(PROBES)) {
    const { nextRunAt } = await rest<'createSchedule'>('POST /api/schedules', terms)
    offsets.push(Date.parse(nextRunAt as string) % MINUTE)
  }
  return offsets
}

/** When each built-in run that succeeded ended. */
async function readEnds(rest: Rest): Promise<number[]> {
  const ends: number[] = []
  for (let cursor: string | null = ''; cursor !== null; ) {
    const page: Page<RunView> = await rest<'listRuns'>(
      `GET /api/runs?state=succeeded&limit=500${cursor && `&cursor=${cursor}`}`,
    )
    ends.push(...page.items.filter(({ model }) => model).map(({ finishedAt }) => Date.parse(finishedAt as string)))
    cursor = page.nextCursor
  }
  return ends
}

/** Pairs the probes' slots with their starts, in order. A start that never arrived counts as infinitely late. */
function latenessOf(offsets: number[], arrivals: number[], from: number, to: number): number[] {
  const due = range(from, to, MINUTE).flatMap((minute) => offsets.map((offset) => minute + offset))
  const arrived = arrivals.filter((at) => at >= from)
  return due
    .filter((at) => at <= to)
    .sort((one, other) => one - other)
    .map((at, index) => (arrived[index] ?? Number.POSITIVE_INFINITY) - at)
}
