import type { DrivenAgent, Driver } from '@/lib/context/driver'
import type { Reply } from '@/lib/net/outbound'
import { fillOptions, readSurface, resourcesOf } from '@/lib/protocol/form-options'
import type { Caller, Job, ReadAnswer } from '@/lib/protocol/job'
import { ACTIONS, listActionOf, RPC_ERRORS } from '@/lib/protocol/names'
import { type Failure, type Outcome, readJobAnswer, readReply, readResourceItems, readSyncAnswer } from './answers'
import type { Call, RemoteLink } from './link'

const GATEWAY_TIMEOUT = 504

export function createRemoteDriver(link: RemoteLink, agent: DrivenAgent): Driver {
  const { syncAction } = agent

  // An async function would hold on to the job's input until the answer came.
  function ask(job: Job, call: Omit<Call, 'caller' | 'jobId'>): Promise<Outcome> {
    return link.call(agent, { ...call, caller: job, jobId: job.id }).then(readReply)
  }

  return {
    repeatable: agent.schedulable,
    // Whatever goes wrong here goes wrong again at the start, which reports it.
    prepare: (workspaceSlug, jobCount) => link.prepareStarts(agent, workspaceSlug, jobCount).catch(() => {}),
    start: (job, signal) =>
      link
        .call(agent, {
          caller: job,
          action: ACTIONS.start,
          input: job.input,
          jobId: job.id,
          idempotencyKey: job.id,
          repeatable: agent.schedulable,
          signal,
        })
        .then(unread),
    sync: syncAction
      ? (job) => ask(job, { action: syncAction, input: job.input, repeatable: true }).then(readSyncAnswer)
      : undefined,
    stop: agent.canStop
      ? (job) =>
          ask(job, { action: ACTIONS.stop, idempotencyKey: `${job.id}:stop`, repeatable: true }).then(readJobAnswer)
      : undefined,
    form: (caller) => loadForm(link, agent, caller),
  }
}

function unread(reply: Reply | null): ReadAnswer {
  return () => {
    const answer = readJobAnswer(readReply(reply))
    // A gateway that gave up waiting leaves the agent at work on the start, just as silence does.
    const gaveUp = reply?.kind === 'answer' && reply.status === GATEWAY_TIMEOUT
    return gaveUp && answer.kind === 'failed' ? { ...answer, cause: 'no_answer' } : answer
  }
}

async function loadForm(link: RemoteLink, agent: DrivenAgent, caller: Caller): ReturnType<Driver['form']> {
  const surface = readReply(await link.call(agent, { caller, repeatable: true }))
  if (surface.kind === 'failed') {
    return surface.rpcCode === RPC_ERRORS.unknownSurface ? { kind: 'form', form: null } : surface
  }
  const form = readSurface(surface.result)
  if (!form) return { kind: 'form', form }

  const itemsByResource = new Map<string, unknown[] | undefined>()
  let outage: Failure | undefined
  await Promise.all(
    resourcesOf(form).map(async (resource) => {
      const listed = readReply(await link.call(agent, { caller, action: listActionOf(resource), repeatable: true }))
      if (listed.kind === 'result') itemsByResource.set(resource, readResourceItems(listed.result))
      // A list that the agent itself will not give only leaves its field without choices.
      else if (listed.rpcCode === undefined) outage = listed
    }),
  )
  return outage ?? { kind: 'form', form: fillOptions(form, itemsByResource) }
}
