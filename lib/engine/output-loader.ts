import { countBy, keyBy, sortBy } from 'es-toolkit'
import { later, SECOND } from '@/lib/base/time'
import type { OutputAnswer } from '@/lib/protocol/job'
import type { CalledAgent } from '@/lib/subjects/agents/start-conditions'
import { selectCalledAgents } from '@/lib/subjects/runs/admission-sql'
import { afterLoad, afterLoadRound, byPreference, chooseResult, isToLoad } from '@/lib/subjects/runs/life/outputs'
import { type RunToLoad, selectOutputContent, selectOutputStates, takeRunsToLoad } from '@/lib/subjects/runs/output-sql'
import { openSecrets } from '@/lib/subjects/secrets/open'
import type { RecorderStudio } from '@/lib/workflows/execution/recorder'
import { jobOf } from './calls'
import type { Tasks } from './tasks'

const RUNS_PER_BATCH = 10
/** An agent with this many runs being loaded gets no more, so that a slow one cannot delay the others. */
const RUNS_PER_AGENT = 10
const RUNS_AT_ONCE = 100
const OUTPUTS_PER_ROUND = 5
/** Taking a run sets its next round, in case this one is never stored. A load is harmless to repeat. */
const LOAD_AGAIN_MS = 30 * SECOND

const NO_LONGER_OFFERED: OutputAnswer = { kind: 'refused', message: '' }

/** Loads and stores the content of steps' outputs, so that it outlives the agent. */
export interface OutputLoader {
  /** Begins the loads that are due, and returns whether more may be due. */
  poll(now: Date): Promise<boolean>
}

export function createOutputLoader(studio: RecorderStudio, tasks: Tasks): OutputLoader {
  const underWay = new Set<RunToLoad>()

  return {
    async poll(now) {
      if (underWay.size >= RUNS_AT_ONCE) return false
      const loadsByAgent = Object.entries(countBy([...underWay], ({ agentId }) => agentId))
      const runs = await takeRunsToLoad(studio.db, {
        now,
        until: later(now, LOAD_AGAIN_MS),
        limit: RUNS_PER_BATCH,
        busyAgentIds: loadsByAgent.filter(([, loads]) => loads >= RUNS_PER_AGENT).map(([id]) => id),
      })
      if (runs.length === 0) return false
      const agentIds = runs.map(({ agentId }) => agentId)
      const agents = keyBy(await selectCalledAgents(studio.db, agentIds), ({ id }) => id)
      for (const run of runs) {
        underWay.add(run)
        const round = loadRound(studio, run, agents[run.agentId] as CalledAgent)
        tasks.add(
          'load outputs',
          round.finally(() => underWay.delete(run)),
        )
      }
      return runs.length === RUNS_PER_BATCH
    },
  }
}

async function loadRound(studio: RecorderStudio, run: RunToLoad, agent: CalledAgent): Promise<void> {
  const { db } = studio
  const { id: runId } = run
  const { loadOutput } = studio.drivers.of(agent)
  const outputs = byPreference(run.cases)
  const before = await selectOutputStates(db, runId)
  const missing = outputs.filter((output) => isToLoad(output, before.get(output.key)))
  // Those never tried go first, so that a round for them does not use up the attempts of the others.
  const chosen = sortBy(missing, [({ key }) => Number(before.get(key)?.retrying ?? false)]).slice(0, OUTPUTS_PER_ROUND)
  const { said, restore } = await openSecrets(studio, run.missionId)
  await Promise.all(
    chosen.map(async (output) => {
      const answer = (await loadOutput?.(jobOf(run, agent, {}), output, restore(output.reference))) ?? NO_LONGER_OFFERED
      const loaded = afterLoad(output, before.get(output.key), said(answer))
      await db.runOutput.upsert({
        where: { runId_key: { runId, key: output.key } },
        create: { ...loaded, runId },
        update: loaded,
        select: { key: true },
      })
    }),
  )
  await db.runOutput.deleteMany({ where: { runId, key: { notIn: outputs.map(({ key }) => key) } } })

  const states = await selectOutputStates(db, runId)
  const resultKey = run.succeededAt ? chooseResult(outputs, states) : undefined
  const result = resultKey && (await selectOutputContent(db, runId, resultKey))
  await studio.recorder({
    id: runId,
    agentId: run.agentId,
    decide: (stored, now) => ({ patch: afterLoadRound(stored, { seen: run, states, result }, now) }),
  })
}
