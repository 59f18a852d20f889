import { setTimeout as sleep } from 'node:timers/promises'
import { countBy, noop, random, sample } from 'es-toolkit'
import { MINUTE, SECOND } from '@/lib/base/time'
import type { RunView } from '@/lib/subjects/runs/schemas'
import type { Rest } from '@/test/rest'
import { type BuiltinFaults, type BuiltinRun, tallyBuiltin } from './builtin-tally'
import { listRuns } from './runs'
import type { StandIns } from './stand-ins'

const AGENT = 'worker'
const START_EVERY_MS = SECOND
const LONGEST_WAIT_MS = 20 * SECOND
/** Runs are begun this long before the first slot, so that its kills find some at every stage. */
const LEAD_MS = 20 * SECOND
/** A run may be cut off, asked about and approved again, and each crash costs it half a minute. */
const DRAIN_MS = 4 * MINUTE

/** Built-in runs that begin steadily, and a person who answers them slowly but truthfully. */
export interface BuiltinLoad {
  /** Starts no more runs, waits for the rest, and accounts for them all. `killedAt` are the instants of the kills. */
  finish(killedAt: number[]): Promise<{ counts: object; exercised: boolean; faults: BuiltinFaults }>
  stop(): void
}

export async function startBuiltinLoad(nodes: Rest[], standIns: StandIns, firstSlot: number): Promise<BuiltinLoad> {
  const rest = nodes[0] as Rest
  await addAgent(rest, standIns)
  const accepted = new Map<string, string>()
  const waits = new Map<string, { from: number; until: number; cutOff: boolean }>()
  let starting = true
  let answering = true

  async function startRuns(): Promise<void> {
    await sleep(Math.max(0, firstSlot - LEAD_MS - Date.now()))
    const starts: Promise<unknown>[] = []
    for (let number = 0; starting; number++) {
      const taskPrompt = `task-${number}`
      // A start whose answer is lost may exist all the same, and is then found in the list of runs.
      const start = sample(nodes)<'executeAgent'>(`POST /api/agents/${AGENT}/execute`, { input: { taskPrompt } })
      starts.push(start.then(({ runId }) => accepted.set(runId, taskPrompt), noop))
      await sleep(START_EVERY_MS)
    }
    await Promise.all(starts)
  }

  async function answerDue(node: Rest): Promise<void> {
    for (const { id, requests } of await listRuns(node, `&agent=${AGENT}&reason=awaiting`)) {
      for (const { id: requestId, kind, createdAt } of requests) {
        const from = Date.parse(createdAt)
        const wait = waits.get(requestId) ?? {
          from,
          until: from + random(LONGEST_WAIT_MS),
          cutOff: kind === 'question',
        }
        waits.set(requestId, wait)
        // A call that was cut off has long since ended, one way or the other, by the time that it is asked about.
        if (Date.now() < wait.until) continue
        // A wait lasts until its answer is sent, which a dead node puts off.
        wait.until = Date.now()
        await answer(node, id, requestId)
      }
    }
  }

  async function answer(node: Rest, id: string, requestId: string): Promise<void> {
    const request = await node<'getRunRequest'>(`GET /api/runs/${id}/requests/${requestId}`)
    const call = request.kind === 'question' ? request.call : undefined
    const tookPlace = standIns.calls.some(({ tool, task }) => tool === call?.tool && task === call.arguments.task)
    const given =
      request.kind === 'tool'
        ? { approve: true, input: { ...request.arguments, approved: true } }
        : { input: tookPlace ? 'yes' : 'no' }
    await node(`POST /api/runs/${id}/answer`, { requestId, ...given })
  }

  async function keepAnswering(): Promise<void> {
    while (answering) {
      // The node may be dead.
      await answerDue(sample(nodes)).catch(noop)
      await sleep(SECOND)
    }
  }

  async function drain(): Promise<RunView[]> {
    const deadline = Date.now() + DRAIN_MS
    for (;;) {
      await sleep(5 * SECOND)
      const runs = [
        ...(await listRuns(rest, `&agent=${AGENT}&state=planned`)),
        ...(await listRuns(rest, `&agent=${AGENT}`)),
      ]
      if (runs.every(({ finishedAt }) => finishedAt) || Date.now() > deadline) return runs
    }
  }

  function stop(): void {
    starting = false
    answering = false
  }

  const started = startRuns()
  void keepAnswering()
  return {
    stop,
    async finish(killedAt) {
      starting = false
      await started
      const listed = await drain()
      stop()
      const runs = new Map<string, BuiltinRun>([...accepted].map(([id, task]) => [id, { task }]))
      for (const { id, state } of listed) {
        const task = accepted.get(id) ?? (await rest<'getRun'>(`GET /api/runs/${id}`)).result
        runs.set(id, { task: task ?? '', state })
      }
      const all = [...waits.values()]
      const cutOff = {
        modelCallsRepeated: standIns.repeatedModelCalls(),
        readsRepeated: standIns.calls.filter(({ tool }) => tool === 'look').length - runs.size,
        callsAskedAbout: all.filter((wait) => wait.cutOff).length,
      }
      const waitsThroughAKill = all.filter(({ from, until }) => killedAt.some((at) => from < at && at < until)).length
      const outcomes = countBy(listed, ({ state, reason }) => (reason ? `${state} ${reason}` : state))
      return {
        counts: { runs: runs.size, waits: all.length, waitsThroughAKill, ...cutOff, outcomes },
        exercised: waitsThroughAKill > 0 && Object.values(cutOff).some((count) => count > 0),
        faults: tallyBuiltin([...runs.values()], standIns.calls),
      }
    },
  }
}

async function addAgent(rest: Rest, { modelUrl, toolsUrl }: StandIns): Promise<void> {
  await rest('POST /api/providers', { name: 'stand-in', kind: 'openai-compatible', baseUrl: modelUrl })
  await rest('POST /api/tool-servers', { name: 'counter', url: toolsUrl })
  await rest('POST /api/agents', {
    name: AGENT,
    systemPrompt: 'Call each tool once.',
    provider: 'stand-in',
    model: 'stand-in',
    toolServers: ['counter'],
    approval: { mode: 'selective', required: ['send'] },
    limits: { maxActionsPerMinute: 10_000, maxTokensPerDay: 1_000_000_000 },
  })
}
