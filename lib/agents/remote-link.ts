import { randomUUID } from 'node:crypto'
import { range } from 'es-toolkit'
import { LRUCache } from 'lru-cache'
import { createOutbound, type Reply } from '@/lib/core/outbound'
import type { JsonObject } from '@/lib/core/schemas'
import type { Studio } from '@/lib/core/studio'
import { SECOND } from '@/lib/core/time'
import { SHARED_CONNECTIONS } from '@/lib/core/turns'
import { type Outcome, readReply } from '@/lib/protocol/answers'
import { ACTIONS, HEALTH_PATH, KEY_HEADER, METHODS, TOKEN_HEADER } from '@/lib/protocol/kit/names'
import type { Grant } from '@/lib/protocol/signer'
import type { Caller, DrivenAgent } from './driver'

export const MAX_ANSWER_BYTES = 8 * 1024 * 1024
/** For every call but a start, which lasts as long as its job may. */
export const CALL_TIMEOUT_MS = 10 * SECOND
const WARM_UP_MS = SECOND
const MAX_CACHED_CONTROLLERS = 20_000

export interface Call {
  caller: Caller
  /** Left out to load the start form. */
  action?: string
  input?: JsonObject
  jobId?: string
  idempotencyKey?: string
  /** Whether it does no harm if the agent receives it twice. */
  repeatable: boolean
  /** Replaces the usual time limit. */
  signal?: AbortSignal
}

/** Signed JSON-RPC calls to controllers, over connections that all agents share. */
export interface RemoteLink {
  /** Never rejects. */
  call(agent: DrivenAgent, call: Call): Promise<Outcome>
  prepareStarts(agent: DrivenAgent, workspaceSlug: string, jobCount: number): Promise<void>
  close(): Promise<void>
}

export function createRemoteLink(getStudio: () => Studio): RemoteLink {
  const outbound = createOutbound()
  const urls = new LRUCache<string, URL>({ max: MAX_CACHED_CONTROLLERS, memoMethod: (text) => new URL(text) })
  const keys = new LRUCache<string, string>({
    max: MAX_CACHED_CONTROLLERS,
    memoMethod: (sealed) => getStudio().secrets.open(sealed),
  })
  const warmedByOrigin = new LRUCache<string, number>({ max: MAX_CACHED_CONTROLLERS, ttl: WARM_UP_MS })

  function controllerOf(agent: DrivenAgent): { url: URL; key?: string } {
    return { url: urls.memo(agent.controllerUrl ?? ''), key: agent.sealedKey ? keys.memo(agent.sealedKey) : undefined }
  }

  function grantOf(agent: DrivenAgent, workspaceSlug: string, action: string | undefined): Grant {
    return {
      issuer: getStudio().settings.url,
      workspaceId: agent.workspaceId,
      workspaceSlug,
      agentId: agent.id,
      agentSlug: agent.slug,
      method: action ? METHODS.invoke : METHODS.load,
      scope: action ?? ACTIONS.start,
    }
  }

  async function send(agent: DrivenAgent, call: Call): Promise<Reply> {
    const { url, key } = controllerOf(agent)
    const grant = grantOf(agent, call.caller.workspaceSlug, call.action)
    const token = getStudio().signer.token(grant)
    const bearer = `Bearer ${typeof token === 'string' ? token : await token}`
    return outbound.send({
      url,
      method: 'POST',
      headers: { 'content-type': 'application/json', [KEY_HEADER]: key, [TOKEN_HEADER]: bearer },
      body: bodyOf(grant, call),
      maxBytes: MAX_ANSWER_BYTES,
      repeatable: call.repeatable,
      ...(call.signal ? { signal: call.signal } : { timeoutMs: CALL_TIMEOUT_MS }),
    })
  }

  return {
    async call(agent, call) {
      try {
        return readReply(await send(agent, call))
      } catch (error) {
        getStudio().log.error({ err: error, agentId: agent.id }, "The agent's stored address or key cannot be read")
        return { kind: 'failed', cause: 'agent_unreachable', mayHaveArrived: false, retryable: false }
      }
    },

    async prepareStarts(agent, workspaceSlug, jobCount) {
      const { origin } = controllerOf(agent).url
      const warmed = warmedByOrigin.get(origin) ?? 0
      const missing = Math.min(jobCount, SHARED_CONNECTIONS - warmed)
      warmedByOrigin.set(origin, warmed + missing, { noUpdateTTL: warmed > 0 })
      const warmUp = (): Promise<Reply> =>
        outbound.send({
          url: new URL(HEALTH_PATH, origin),
          method: 'GET',
          maxBytes: MAX_ANSWER_BYTES,
          timeoutMs: WARM_UP_MS,
          repeatable: true,
        })
      await Promise.all([
        getStudio().signer.signAhead(grantOf(agent, workspaceSlug, ACTIONS.start)),
        ...range(missing).map(warmUp),
      ])
    },

    close: outbound.close,
  }
}

/** Knows nothing of schedules, so a scheduled start cannot differ from a manual one. */
function bodyOf({ method, agentSlug }: Grant, { caller, action, input = {}, jobId, idempotencyKey }: Call): string {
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
      surface: ACTIONS.start,
      action,
      input,
      job_id: jobId,
      idempotency_key: idempotencyKey,
    },
  })
}
