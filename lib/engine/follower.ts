import { isEmptyObject, keyBy } from 'es-toolkit'
import type { Studio } from '@/lib/core/studio'
import { later, SECOND } from '@/lib/core/time'
import { type CalledAgent, selectCalledAgents } from '@/lib/db/sql/admission'
import { type CheckedRun, takeRunsToCheck } from '@/lib/db/sql/engine'
import { selectRunsById } from '@/lib/db/sql/runs'
import { afterCheck, type Check, wantsStop } from '@/lib/runs/life/check'
import { jobOf, newReachability } from './calls'
import type { Tasks } from './tasks'

const MOST_PER_BATCH = 250
/** An agent with this many checks unanswered gets no more, so that a dead one cannot crowd out the others. */
const MOST_PER_AGENT = 100
const MOST_AT_ONCE = 5000
/** When another node takes over a check whose own node has died. */
const TAKE_OVER_MS = 25 * SECOND

/** Follows jobs to their end: asks their agents, sends stops, and applies timeouts. */
export interface Follower {
  /** Begins the checks that are due, and answers whether more may be. */
  poll(now: Date): Promise<boolean>
  checkNow(runIds: string[]): Promise<void>
}

export function createFollower(studio: Studio, tasks: Tasks): Follower {
  const checksByAgent = new Map<string, number>()
  let underWay = 0

  function count(agentId: string, change: 1 | -1): void {
    const checks = (checksByAgent.get(agentId) ?? 0) + change
    if (checks === 0) checksByAgent.delete(agentId)
    else checksByAgent.set(agentId, checks)
    underWay += change
  }

  async function begin(runs: CheckedRun[]): Promise<Promise<void>[]> {
    if (runs.length === 0) return []
    const agentIds = runs.map(({ agentId }) => agentId)
    const agents = keyBy(await selectCalledAgents(studio.db, agentIds), ({ id }) => id)
    return runs.map((run) => {
      count(run.agentId, 1)
      return check(studio, run, agents[run.agentId] as CalledAgent).finally(() => count(run.agentId, -1))
    })
  }

  return {
    async poll(now) {
      if (underWay >= MOST_AT_ONCE) return false
      const runs = await takeRunsToCheck(studio.db, {
        now,
        until: later(now, TAKE_OVER_MS),
        limit: MOST_PER_BATCH,
        busyAgentIds: [...checksByAgent].filter(([, checks]) => checks >= MOST_PER_AGENT).map(([id]) => id),
      })
      tasks.add('check jobs', Promise.all(await begin(runs)))
      return runs.length === MOST_PER_BATCH
    },
    async checkNow(runIds) {
      await Promise.all(await begin(await selectRunsById(studio.db, runIds)))
    },
  }
}

async function check(studio: Studio, run: CheckedRun, agent: CalledAgent): Promise<void> {
  const { sync, stop } = studio.drivers.of(agent)
  const abilities = { canSync: Boolean(sync), canStop: Boolean(stop) }
  const found: Check = { at: studio.clock.now(), asked: null, syncInput: run.syncInput, ...abilities }
  if (stop && wantsStop(run)) {
    found.asked = 'stop'
    found.answer = await stop(jobOf(run, agent, {}))
  } else if (sync) {
    found.asked = 'sync'
    // An agent that keeps no state, such as the SDK's demo, works it out from the start's input.
    const input = run.syncInput && !isEmptyObject(run.syncInput) ? run.syncInput : run.input
    found.answer = await sync(jobOf(run, agent, input))
  }
  await studio.recorder({
    id: run.id,
    agentId: run.agentId,
    reachable: () => newReachability(agent, found.answer),
    decide: (stored, now) => ({ patch: afterCheck(stored, found, now) }),
  })
}
