import { randomUUID } from 'node:crypto'
import { range } from 'es-toolkit'
import { LRUCache } from 'lru-cache'
import type { JsonObject } from '@/lib/base/schemas'
import { SECOND } from '@/lib/base/time'
import type { DrivenAgent } from '@/lib/context/driver'
import { createOriginLimiter, type OriginLimiter, SHARED_CONNECTIONS } from '@/lib/net/origin-limiter'
import { createOutbound, type Reply } from '@/lib/net/outbound'
import type { Caller, StepAddress } from '@/lib/protocol/job'
import { ACTIONS, HEALTH_PATH, KEY_HEADER, METHODS, TOKEN_HEADER } from '@/lib/protocol/names'
import type { Grant, SignerStudio } from './signer'

const MAX_ANSWER_BYTES = 8 * 1024 * 1024
/** For every call but a start, which lasts as long as its job may. */
const CALL_TIMEOUT_MS = 10 * SECOND
const WARM_UP_MS = SECOND
const MAX_CACHED_CONTROLLERS = 20_000

const HELD_BACK: Reply = { kind: 'failure', cause: 'timeout', sent: false, code: 'TOO_MANY_UNANSWERED_CALLS' }

export interface Call {
  caller: Caller
  /** Left out to load the surface. */
  action?: string
  /** The start form's, unless given. */
  surface?: string
  step?: StepAddress
  input?: JsonObject
  jobId?: string
  idempotencyKey?: string
  /** Whether it does no harm if the agent receives it twice. */
  repeatable: boolean
}

/**
 * Never rejects. Null when what is stored of the agent cannot be read, so that nothing was sent. A signal replaces the
 * usual time limit.
 */
type SendCall = (signal?: AbortSignal) => Promise<Reply | null>

/** A parsed input can take ten times the memory of its bytes, so only the bytes are kept while an answer is awaited. */
interface EncodedCall extends Pick<Call, 'repeatable'> {
  url: URL
  grant: Grant
  body: Buffer
}

interface Controller {
  url: URL
  limit: OriginLimiter<Reply | null>
}

/** Signed JSON-RPC calls to controllers, over connections that all agents share. */
export interface RemoteLink {
  /** Encodes a call, and sends nothing yet. */
  prepare(agent: DrivenAgent, call: Call): SendCall
  call(agent: DrivenAgent, call: Call): ReturnType<SendCall>
  warmUp(agent: DrivenAgent, workspaceSlug: string, jobCount: number): Promise<void>
  close(): Promise<void>
}

export function createRemoteLink(getStudio: () => SignerStudio): RemoteLink {
  const outbound = createOutbound()
  const limiters = new LRUCache<string, Controller['limit']>({
    max: MAX_CACHED_CONTROLLERS,
    memoMethod: () => createOriginLimiter<Reply | null>(HELD_BACK),
  })
  const controllers = new LRUCache<string, Controller>({
    max: MAX_CACHED_CONTROLLERS,
    memoMethod(address) {
      const url = new URL(address)
      return { url, limit: limiters.memo(url.origin) }
    },
  })
  const keys = new LRUCache<string, string>({
    max: MAX_CACHED_CONTROLLERS,
    memoMethod: (sealed) => getStudio().secrets.open(sealed),
  })
  const warmedByOrigin = new LRUCache<string, number>({ max: MAX_CACHED_CONTROLLERS, ttl: WARM_UP_MS })

  const controllerOf = (agent: DrivenAgent): Controller => controllers.memo(agent.controllerUrl ?? '')

  function grantOf(
    agent: DrivenAgent,
    workspaceSlug: string,
    { action, surface }: Pick<Call, 'action' | 'surface'>,
  ): Grant {
    return {
      issuer: getStudio().settings.url,
      workspaceId: agent.workspaceId,
      workspaceSlug,
      agentId: agent.id,
      agentSlug: agent.slug,
      method: action ? METHODS.invoke : METHODS.load,
      scope: action ?? surface ?? ACTIONS.start,
    }
  }

  async function send(agent: DrivenAgent, call: EncodedCall, signal?: AbortSignal): Promise<Reply | null> {
    try {
      const key = agent.sealedKey ? keys.memo(agent.sealedKey) : undefined
      const token = getStudio().signer.token(call.grant)
      const bearer = `Bearer ${typeof token === 'string' ? token : await token}`
      return await outbound.send({
        url: call.url,
        method: 'POST',
        headers: { 'content-type': 'application/json', [KEY_HEADER]: key, [TOKEN_HEADER]: bearer },
        body: call.body,
        maxBytes: MAX_ANSWER_BYTES,
        repeatable: call.repeatable,
        limit: signal ?? CALL_TIMEOUT_MS,
      })
    } catch (error) {
      return unreadable(agent, error)
    }
  }

  function unreadable(agent: DrivenAgent, err: unknown): null {
    getStudio().log.error({ err, agentId: agent.id }, "The agent's stored address or key cannot be read")
    return null
  }

  function prepare(agent: DrivenAgent, call: Call): SendCall {
    try {
      const { url, limit } = controllerOf(agent)
      // Starts have a lane of their own, so that an agent with many unanswered ones can still be sent syncs and stops.
      const lane = call.action === ACTIONS.start ? agent.id : `${agent.id} questions`
      const grant = grantOf(agent, call.caller.workspaceSlug, call)
      const encoded = { url, grant, body: Buffer.from(bodyOf(grant, call)), repeatable: call.repeatable }
      return (signal) => limit(lane, () => send(agent, encoded, signal))
    } catch (error) {
      return async () => unreadable(agent, error)
    }
  }

  return {
    prepare,
    call: (agent, call) => prepare(agent, call)(),

    async warmUp(agent, workspaceSlug, jobCount) {
      const { origin } = controllerOf(agent).url
      const warmed = warmedByOrigin.get(origin) ?? 0
      const missing = Math.min(jobCount, SHARED_CONNECTIONS - warmed)
      warmedByOrigin.set(origin, warmed + missing, { noUpdateTTL: warmed > 0 })
      const connect = (): Promise<Reply> =>
        outbound.send({
          url: new URL(HEALTH_PATH, origin),
          method: 'GET',
          maxBytes: MAX_ANSWER_BYTES,
          limit: WARM_UP_MS,
          repeatable: true,
        })
      await Promise.all([
        getStudio().signer.signAhead(grantOf(agent, workspaceSlug, { action: ACTIONS.start })),
        ...range(missing).map(connect),
      ])
    },

    close: outbound.close,
  }
}

/** Knows nothing of schedules, so a scheduled start cannot differ from a manual one. */
function bodyOf({ method, agentSlug }: Grant, call: Call): string {
  const { caller, action, surface = ACTIONS.start, step, input = {}, jobId, idempotencyKey } = call
  const requestId = randomUUID()
  return JSON.stringify({
    jsonrpc: '2.0',
    id: requestId,
    method,
    params: {
      request_id: requestId,
      actor: { user_id: caller.userId },
      workspace: { id: caller.workspaceSlug, slug: caller.workspaceSlug },
      mission_id: caller.missionId,
      agent_slug: agentSlug,
      surface,
      action,
      input,
      job_id: jobId,
      case_id: step?.caseId,
      step_id: step?.stepId,
      idempotency_key: idempotencyKey,
    },
  })
}
