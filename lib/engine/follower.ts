import { isEmptyObject, keyBy } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import { later, SECOND } from '@/lib/base/time'
import type { AskingStep } from '@/lib/protocol/awaiting'
import type { Answer } from '@/lib/protocol/job'
import { withoutGaps } from '@/lib/protocol/text'
import type { CalledAgent } from '@/lib/subjects/agents/start-conditions'
import { selectCalledAgents } from '@/lib/subjects/runs/admission-sql'
import { filledInput } from '@/lib/subjects/runs/filled-input'
import { afterCheck, type Check, isFollowed, wantsStop } from '@/lib/subjects/runs/life/check'
import { stepsToAnswer } from '@/lib/subjects/runs/life/report'
import type { AgentRow } from '@/lib/subjects/runs/row'
import { emptyFinding, type RecorderStudio } from '@/lib/workflows/execution/recorder'
import { jobOf, newReachability } from './calls'
import type { LoadInput } from './inputs'
import { secretsOf } from './secrets'
import { type CheckedRun, selectCheckedRuns, takeRunsToCheck } from './sql'
import { openStepForms } from './step-forms'
import type { Tasks } from './tasks'

const MOST_PER_BATCH = 250
/** An agent with this many checks unanswered gets no more, so that a dead one cannot delay the others. */
const MOST_PER_AGENT = 100
const MOST_AT_ONCE = 5000
/** Taking a job for a check sets its next one, in case no answer is ever stored. A check is harmless to repeat. */
const CHECK_AGAIN_MS = 25 * SECOND

/** Follows jobs to their end: asks their agents, sends stops, and applies timeouts. */
export interface Follower {
  /** Begins the checks that are due, and returns whether more may be due. */
  poll(now: Date): Promise<boolean>
  /** Stores any answers about these runs that are still waiting, then asks their agents about the unfinished ones. */
  checkNow(runs: AgentRow[]): Promise<void>
}

export function createFollower(studio: RecorderStudio, tasks: Tasks, loadInput: LoadInput): Follower {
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
      return check(studio, loadInput, run, agents[run.agentId] as CalledAgent).finally(() => count(run.agentId, -1))
    })
  }

  return {
    async poll(now) {
      if (underWay >= MOST_AT_ONCE) return false
      const runs = await takeRunsToCheck(studio.db, {
        now,
        until: later(now, CHECK_AGAIN_MS),
        limit: MOST_PER_BATCH,
        busyAgentIds: [...checksByAgent].filter(([, checks]) => checks >= MOST_PER_AGENT).map(([id]) => id),
      })
      tasks.add('check jobs', Promise.all(await begin(runs)))
      return runs.length === MOST_PER_BATCH
    },
    async checkNow(runs) {
      await Promise.all(runs.map((run) => studio.recorder(emptyFinding(run))))
      const ids = runs.map(({ id }) => id)
      await Promise.all(await begin((await selectCheckedRuns(studio.db, ids)).filter(isFollowed)))
    },
  }
}

async function check(studio: RecorderStudio, loadInput: LoadInput, run: CheckedRun, agent: CalledAgent): Promise<void> {
  const { sync, stop } = studio.drivers.of(agent)
  const abilities = { canSync: Boolean(sync), canStop: Boolean(stop) }
  const found: Check = { at: studio.clock.now(), syncInput: run.syncInput, ...abilities }
  const { latest, said, restore } = await secretsOf(studio, run)
  if (stop && wantsStop(run)) found.stop = said(await stop(jobOf(run, agent, {})))
  if (sync && found.stop?.kind !== 'accepted') {
    // A stateless agent, such as the SDK's demo, needs the start's input to work out the job's status.
    const ask = (input: JsonObject): Promise<Answer> => sync(jobOf(run, agent, input)).then(said)
    found.sync = await (run.syncInput && !isEmptyObject(run.syncInput)
      ? ask(restore(run.syncInput))
      : loadInput(run).then((stored) => ask(filledInput(stored, latest))))
  }
  let asking: AskingStep[] = []
  await studio.recorder({
    id: run.id,
    agentId: run.agentId,
    reachable: () => newReachability(agent, found.sync ?? found.stop),
    decide(stored, now) {
      const patch = afterCheck(stored, found, now)
      asking = stepsToAnswer({ ...stored, ...withoutGaps(patch) })
      return { patch }
    },
  })
  // After a sync that failed, what is stored may be older than an answer, and nobody should be asked twice.
  if (!sync || found.sync?.kind === 'accepted') await openStepForms(studio, agent, jobOf(run, agent, {}), asking)
}
