import { type AskingStep, requestOfStep } from '@/lib/protocol/awaiting'
import type { Job } from '@/lib/protocol/job'
import { isTooLong, type JobRequest } from '@/lib/protocol/requests'
import type { CalledAgent } from '@/lib/subjects/agents/start-conditions'
import { afterForms } from '@/lib/subjects/runs/life/report'
import { yetToAsk } from '@/lib/subjects/runs/requests/life'
import { selectRecentRequests } from '@/lib/subjects/runs/requests/store'
import { openSecrets } from '@/lib/subjects/secrets/open'
import type { RecorderStudio } from '@/lib/workflows/execution/recorder'

/** Opens a request for each of these steps that has none. A form that cannot be loaded is left for the next check. */
export async function openStepForms(
  studio: RecorderStudio,
  agent: CalledAgent,
  job: Job,
  steps: AskingStep[],
): Promise<void> {
  const { db, clock, log } = studio
  const { stepForm } = studio.drivers.of(agent)
  if (!stepForm || steps.length === 0) return
  const unasked = yetToAsk(await selectRecentRequests(db, [job.id], clock.now()), steps)
  if (unasked.length === 0) return
  const { said } = await openSecrets(studio, job.missionId)
  const loads = unasked.map(async (step): Promise<JobRequest[]> => {
    const answer = said(await stepForm(job, step))
    const request = answer.kind === 'form' && requestOfStep(step, answer.form)
    if (request && !isTooLong(request)) return [request]
    const cause = answer.kind === 'failed' ? answer.cause : 'too_large'
    log.warn({ runId: job.id, stepId: step.stepId, cause }, "A step's form could not be loaded")
    return []
  })
  const requests = (await Promise.all(loads)).flat()
  if (requests.length === 0) return
  await studio.recorder({ id: job.id, agentId: agent.id, decide: (run) => ({ patch: afterForms(run, requests) }) })
}
