import { randomUUID } from 'node:crypto'
import type { DrivenAgent, Driver, FormAnswer } from '@/lib/context/driver'
import type { Form } from '@/lib/forms/schema'
import type { Reply } from '@/lib/net/outbound'
import { stepOfKey, withAnsweredStep } from '@/lib/protocol/awaiting'
import { fillOptions, readSurface, resourcesOf } from '@/lib/protocol/form-options'
import type { Answer, Job } from '@/lib/protocol/job'
import { ACTIONS, listActionOf, RPC_ERRORS, SURFACES } from '@/lib/protocol/names'
import { readStepSurface } from '@/lib/protocol/step-form'
import {
  type Failure,
  type Outcome,
  readJobAnswer,
  readOutputAnswer,
  readReply,
  readResourceItems,
  readSyncAnswer,
} from './answers'
import type { Call, RemoteLink } from './link'

const GATEWAY_TIMEOUT = 504

export function createRemoteDriver(link: RemoteLink, agent: DrivenAgent): Driver {
  const { syncAction } = agent

  // An async function would hold on to the job's input until the answer came.
  function ask(job: Job, call: Omit<Call, 'caller' | 'jobId'>): Promise<Outcome> {
    return link.call(agent, { ...call, caller: job, jobId: job.id }).then(readReply)
  }

  function noteOutputs(answer: Answer): Answer {
    if (answer.kind !== 'accepted' || !agent.offersOutputs) return answer
    return { ...answer, report: { ...answer.report, outputsOffered: true } }
  }

  return {
    repeatable: agent.schedulable,
    // Whatever goes wrong here goes wrong again at the start, which reports it.
    warmUp: (workspaceSlug, jobCount) => link.warmUp(agent, workspaceSlug, jobCount).catch(() => {}),
    prepareStart(job) {
      const send = link.prepare(agent, {
        caller: job,
        action: ACTIONS.start,
        input: job.input,
        jobId: job.id,
        idempotencyKey: job.id,
        repeatable: agent.schedulable,
      })
      return (signal) => send(signal).then((reply) => () => noteOutputs(readStartAnswer(reply)))
    },
    sync: syncAction
      ? (job) =>
          ask(job, { action: syncAction, input: job.input, repeatable: true }).then(readSyncAnswer).then(noteOutputs)
      : undefined,
    stop: agent.canStop
      ? (job) =>
          ask(job, { action: ACTIONS.stop, idempotencyKey: `${job.id}:stop`, repeatable: true })
            .then(readJobAnswer)
            .then(noteOutputs)
      : undefined,
    form: (caller) => loadForm(link, agent, { caller }, readSurface),
    stepForm: (job, step) =>
      loadForm(link, agent, { caller: job, jobId: job.id, surface: step.surface, step }, readStepSurface),
    async answer(job, { request, input }) {
      const step = stepOfKey(request.key)
      const { action, surface } = step
      // The SDK runs its handler for every copy of a submit, so none is sent again. An agent that does honour keys
      // must still take a step's second answer, so each has a key of its own.
      const call = { action, surface, step, input: input ?? {}, idempotencyKey: randomUUID(), repeatable: false }
      const answer = noteOutputs(readJobAnswer(await ask(job, call)))
      return answer.kind === 'accepted' ? { ...answer, report: withAnsweredStep(answer.report, step) } : answer
    },
    loadOutput: agent.offersOutputs
      ? (job, step, artifact) =>
          ask(job, {
            action: ACTIONS.getOutput,
            surface: SURFACES.stepDetail,
            step,
            input: { artifact },
            repeatable: true,
          }).then(readOutputAnswer)
      : undefined,
  }
}

function readStartAnswer(reply: Reply | null): Answer {
  const answer = readJobAnswer(readReply(reply))
  // A gateway that gave up waiting leaves the agent at work on the start, just as silence does.
  const gaveUp = reply?.kind === 'answer' && reply.status === GATEWAY_TIMEOUT
  return gaveUp && answer.kind === 'failed' ? { ...answer, cause: 'no_answer' } : answer
}

async function loadForm<Loaded extends Form>(
  link: RemoteLink,
  agent: DrivenAgent,
  call: Omit<Call, 'repeatable'>,
  read: (result: unknown) => Loaded | null,
): Promise<FormAnswer<Loaded>> {
  const { caller } = call
  const surface = readReply(await link.call(agent, { ...call, repeatable: true }))
  if (surface.kind === 'failed') {
    return surface.rpcCode === RPC_ERRORS.unknownSurface ? { kind: 'form', form: null } : surface
  }
  const form = read(surface.result)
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
  const filled = fillOptions(form, itemsByResource)
  return outage ?? { kind: 'form', form: filled && { ...form, ...filled } }
}
