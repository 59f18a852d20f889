import { attempt, compact, uniq } from 'es-toolkit'
import { z } from 'zod'
import type { Reply } from '@/lib/net/outbound'
import type { Answer, CallFailure, JobReport, OutputAnswer } from '@/lib/protocol/job'
import { jobStateSchema, MAX_RESULT_LENGTH, toReport } from '@/lib/protocol/job-state'
import { RPC_ERRORS } from '@/lib/protocol/names'
import { labelSchema, lenient, MAX_MESSAGE_LENGTH, messageSchema, soundList, storable } from '@/lib/protocol/text'

const UTF_8 = new TextDecoder()
const MAX_EFFECTS = 1000
const MAX_PROBLEMS = 20
const STOPPED_EFFECT = 'job.stopped'

export type Failure = Extract<Answer, { kind: 'failed' }>

/** What a JSON-RPC call came to, before its result is read. */
export type Outcome = { kind: 'result'; result: unknown; repeated?: true } | (Failure & { rpcCode?: number })

/** JSON-RPC errors that are raised before any handler runs. */
const REFUSED_UNREAD: number[] = [
  RPC_ERRORS.parse,
  RPC_ERRORS.invalidRequest,
  RPC_ERRORS.unknownMethod,
  RPC_ERRORS.invalidParams,
  RPC_ERRORS.unknownAction,
  RPC_ERRORS.unknownSurface,
]

const PASSING_TOKEN_FAULTS = [
  'workspace_authorization_jwks_unavailable',
  'workspace_authorization_expired',
  'workspace_authorization_not_yet_valid',
]

/** Of `error.data` only the code is read: the rest may echo the input. */
const envelopeSchema = z.object({
  result: z.unknown().optional(),
  error: z.object({ code: z.int(), message: messageSchema, data: lenient(z.object({ code: labelSchema })) }).nullish(),
})

/** Under an HTTP error status, only a body that names the protocol is taken for the agent's. */
const errorEnvelopeSchema = envelopeSchema.extend({ jsonrpc: z.literal('2.0') })

const problemsSchema = soundList(
  z.union([
    z.string().transform((text) => text.slice(0, MAX_MESSAGE_LENGTH)),
    z
      .object({ field: labelSchema, code: labelSchema, message: messageSchema })
      .transform(({ field, code, message }) => compact([field, message ?? code]).join(': ')),
  ]),
  MAX_PROBLEMS,
)

const effectSchema = z.object({
  type: labelSchema,
  status: labelSchema,
  message: messageSchema,
  errors: problemsSchema,
  case_id: labelSchema,
  step_id: labelSchema,
  items: lenient(z.array(z.unknown())),
  artifact: lenient(z.object({ content: z.unknown() })),
  job_state: lenient(jobStateSchema),
})

const actionResultSchema = z.object({
  status: z.enum(['ok', 'error']),
  effects: soundList(effectSchema, MAX_EFFECTS),
  errors: problemsSchema,
  message: messageSchema,
  job_state: lenient(jobStateSchema),
})

const BAD_ANSWER: Failure = { kind: 'failed', cause: 'bad_answer', mayHaveArrived: true, retryable: true }

function turnedAway(cause: CallFailure, message: string | undefined, retryable: boolean): Failure {
  return { kind: 'failed', cause, message, mayHaveArrived: false, retryable }
}

function unsure(cause: CallFailure, message: string | undefined): Failure {
  return { kind: 'failed', cause, message, mayHaveArrived: true, retryable: true }
}

/** Nothing of a body that is not JSON-RPC is kept: it may come from any server that the address leads to. */
export function readReply(reply: Reply | null): Outcome {
  if (!reply) return turnedAway('agent_unreachable', undefined, false)
  if (reply.kind === 'failure') {
    if (reply.cause === 'address_refused') return turnedAway('address_refused', undefined, false)
    if (!reply.sent) return turnedAway('agent_unreachable', reply.code, true)
    return reply.cause === 'too_large' ? BAD_ANSWER : unsure('no_answer', reply.code)
  }
  const [, body] = attempt(() => JSON.parse(UTF_8.decode(reply.body)))
  if (reply.status >= 300) return readHttpRefusal(reply.status, body)
  const envelope = envelopeSchema.safeParse(body).data
  if (envelope?.error) {
    const failure = readRpcError(envelope.error)
    return { ...failure, mayHaveArrived: reply.repeated ?? failure.mayHaveArrived, rpcCode: envelope.error.code }
  }
  return envelope?.result ? { kind: 'result', result: envelope.result, repeated: reply.repeated } : BAD_ANSWER
}

function readHttpRefusal(status: number, body: unknown): Failure {
  const message = inOneMessage([`HTTP ${status}`, errorEnvelopeSchema.safeParse(body).data?.error?.message])
  // An agent that restarts has a new key, which its registration is about to bring.
  if (status === 401 || status === 403) return turnedAway('key_refused', message, true)
  // A gateway may give up on a request that it has passed on.
  if (status >= 500) return unsure('agent_error', message)
  // This is how a server says that a request with the same idempotency key is still being worked on.
  if (status === 409) return unsure('request_refused', message)
  return turnedAway('request_refused', message, status === 408 || status === 429)
}

function readRpcError({ code, message, data }: NonNullable<z.infer<typeof envelopeSchema>['error']>): Failure {
  if (code === RPC_ERRORS.tokenRefused) {
    return turnedAway('token_refused', data?.code ?? message, PASSING_TOKEN_FAULTS.includes(data?.code ?? ''))
  }
  return REFUSED_UNREAD.includes(code) ? turnedAway('request_refused', message, false) : unsure('agent_error', message)
}

/** Reads the outcome of a start, a stop or a submit. */
export function readJobAnswer(outcome: Outcome): Answer {
  return readAction(outcome, () => true)
}

/** A sync that gives no status does not vouch for the job, so it counts as a refusal and not as "still running". */
export function readSyncAnswer(outcome: Outcome): Answer {
  return readAction(outcome, (report) => report.status !== undefined)
}

function readAction(outcome: Outcome, isEnough: (report: JobReport) => boolean): Answer {
  if (outcome.kind === 'failed') return outcome
  const result = actionResultSchema.safeParse(outcome.result).data
  if (!result) return BAD_ANSWER
  const report = result.status === 'ok' && reportIn(result)
  if (report && isEnough(report)) return { kind: 'accepted', report }
  const said = wordsIn(result)
  if (report) return { kind: 'refused', message: said, vague: true }
  // The agent may have refused this copy of the request because it is working on the first.
  return outcome.repeated ? unsure('request_refused', said) : { kind: 'refused', message: said }
}

function wordsIn({ message, errors, effects = [] }: z.infer<typeof actionResultSchema>): string {
  return inOneMessage([message, errors, effects.map((effect) => [effect.message, effect.errors])].flat(3))
}

/** Reads the outcome of `artifact.get`. Content that is not a string is kept as JSON. */
export function readOutputAnswer(outcome: Outcome): OutputAnswer {
  if (outcome.kind === 'failed') return outcome
  const result = actionResultSchema.safeParse(outcome.result).data
  if (!result) return BAD_ANSWER
  const content = result.effects?.find(({ artifact }) => artifact)?.artifact?.content ?? null
  if (result.status === 'error' || content === null) return { kind: 'refused', message: wordsIn(result) }
  // `stringify` throws on what is nested too deep.
  const [, text] = attempt(() => (typeof content === 'string' ? content.trimEnd() : JSON.stringify(content)))
  if (text === null) return BAD_ANSWER
  return { kind: 'loaded', content: storable(text.slice(0, MAX_RESULT_LENGTH)), cut: text.length > MAX_RESULT_LENGTH }
}

function reportIn({ effects = [], job_state }: z.infer<typeof actionResultSchema>): JobReport {
  // The status of a case, a step or a resource says nothing of the job.
  const ofJob = effects.findLast(
    (effect) => effect.type?.startsWith('job.') && effect.status && !effect.case_id && !effect.step_id,
  )
  // The SDK's example agents answer a stop with this bare effect and forget the job, so no sync would confirm it.
  const stopped = effects.some((effect) => effect.type === STOPPED_EFFECT) ? 'stopped' : undefined
  const state = job_state ?? effects.findLast((effect) => effect.job_state)?.job_state
  return toReport(state, { status: ofJob?.status ?? stopped, message: ofJob?.message })
}

function inOneMessage(parts: (string | undefined)[]): string {
  return storable(uniq(compact(parts)).join('; ').slice(0, MAX_MESSAGE_LENGTH))
}

/** The items that a `resource.….list` action gave, or undefined when it gave no list. */
export function readResourceItems(result: unknown): unknown[] | undefined {
  const { status, effects = [] } = actionResultSchema.safeParse(result).data ?? {}
  const lists = compact(effects.map((effect) => effect.items))
  return status === 'ok' && lists.length > 0 ? lists.flat() : undefined
}
