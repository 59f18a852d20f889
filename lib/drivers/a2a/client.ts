// The driver loads this file on first use, and the SDK with it.
import { AgentCard, type Message, SendMessageRequest, type Task } from '@a2a-js/sdk'
import { type Client, ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from '@a2a-js/sdk/client'
import { A2AError } from '@a2a-js/sdk/errors'
import type { JsonObject } from '@/lib/base/schemas'
import { SECOND } from '@/lib/base/time'
import { failureOfCall, failureOfStatus, mayHaveArrived, notSent } from '@/lib/drivers/endpoint/failures'
import { MAX_ANSWER_BYTES } from '@/lib/drivers/endpoint/link'
import type { Outbound, Reply } from '@/lib/net/outbound'
import type { CardInterface } from '@/lib/protocol/a2a-card'
import type { Answer } from '@/lib/protocol/job'
import { messageSchema, storable } from '@/lib/protocol/text'
import { partsOf, reportOf } from './tasks'

const CALL_TIMEOUT_MS = 10 * SECOND
const MAX_TASK_ID_LENGTH = 1000
/** Only the last message is ever read, and a long conversation would outgrow an answer. */
const HISTORY_LENGTH = 1

/** The errors with which an agent turns a request down before doing anything. */
const REFUSALS = [
  'INVALID_PARAMS',
  'TASK_NOT_FOUND',
  'TASK_NOT_CANCELABLE',
  'UNSUPPORTED_OPERATION',
  'CONTENT_TYPE_NOT_SUPPORTED',
  'EXTENSION_SUPPORT_REQUIRED',
  'VERSION_NOT_SUPPORTED',
]

export interface Target {
  outbound: Outbound
  at: CardInterface
  headers: Record<string, string>
  takesJson: boolean
  redact(text: string): string
}

export type Request =
  | { method: 'send'; messageId: string; input: JsonObject; taskId?: string; signal?: AbortSignal }
  | { method: 'get' | 'cancel'; taskId: string }

/** Makes one call, and never rejects. */
export async function call(target: Target, request: Request): Promise<Answer> {
  const { outbound, at, headers, redact } = target
  let reply: Reply | undefined

  // The SDK's requests go through Studio's own connections, which are guarded and know whether anything was sent.
  const fetchImpl: typeof fetch = async (url, init) => {
    reply = await outbound.send({
      url: new URL(String(url)),
      method: init?.method === 'GET' ? 'GET' : 'POST',
      headers: Object.fromEntries([...new Headers(headers), ...new Headers(init?.headers)]),
      body: init?.body as string | undefined,
      maxBytes: MAX_ANSWER_BYTES,
      limit: (request.method === 'send' && request.signal) || CALL_TIMEOUT_MS,
      repeatable: request.method !== 'send',
    })
    if (reply.kind === 'failure') throw new Error(reply.cause)
    return new Response(new Uint8Array(reply.body), { status: reply.status })
  }

  try {
    const options = { fetchImpl, legacyCompat: { enabled: true } }
    const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)]
    const card = AgentCard.fromJSON({ supportedInterfaces: [at] })
    const client = await new ClientFactory({ transports }).createFromAgentCard(card)
    const report = reportOf(await ask(client, target, request), redact)
    const { remoteId: id } = report
    const canBeKept = id === undefined || (id.length > 0 && id.length <= MAX_TASK_ID_LENGTH && id === storable(id))
    return canBeKept ? { kind: 'accepted', report } : mayHaveArrived('bad_answer')
  } catch (error) {
    return explain(error, reply, redact)
  }
}

async function ask(client: Client, { takesJson }: Target, request: Request): Promise<Task | Message> {
  if (request.method !== 'send') {
    const task = { tenant: '', id: request.taskId }
    return request.method === 'get'
      ? client.getTask({ ...task, historyLength: HISTORY_LENGTH })
      : client.cancelTask({ ...task, metadata: undefined })
  }
  const { messageId, taskId, input } = request
  // Some agents take a message that names no context for the beginning of another conversation.
  const contextId = taskId && (await client.getTask({ tenant: '', id: taskId, historyLength: 0 })).contextId
  return client.sendMessage(
    SendMessageRequest.fromJSON({
      message: { messageId, taskId, contextId, role: 'ROLE_USER', parts: partsOf(input, takesJson) },
      configuration: { returnImmediately: true, historyLength: HISTORY_LENGTH },
    }),
  )
}

function explain(error: unknown, reply: Reply | undefined, redact: Target['redact']): Answer {
  if (!reply) return notSent('request_refused')
  if (reply.kind === 'failure') return failureOfCall(reply)
  // Any other error quotes the whole body, which may come from whatever server the address leads to.
  const said = error instanceof A2AError ? messageSchema.parse(redact(error.message)) : undefined
  if (error instanceof A2AError && REFUSALS.includes(error.reason)) return { kind: 'refused', message: said ?? '' }
  if (reply.status >= 300) return failureOfStatus(reply.status, said, false)
  return mayHaveArrived(said ? 'agent_error' : 'bad_answer', said)
}
