import { z } from 'zod'
import { ACTIONS, listActionOf, METHODS, RPC_ERRORS, SURFACES } from '@/lib/protocol/names'
import { createOnce } from './idempotency'
import type { Jobs } from './jobs'
import { actionsOf } from './registration'
import type { Handshake } from './studio-client'
import type { TokenCheck } from './token'
import type { ActionHandler, ActionRequest, AgentDefinition, Input } from './types'

const callSchema = z.object({
  id: z.union([z.string(), z.number()]).nullish(),
  method: z.string(),
  params: z.object({
    request_id: z.string(),
    actor: z.object({ user_id: z.string() }),
    workspace: z.object({ id: z.string(), slug: z.string().nullish() }),
    mission_id: z.string(),
    agent_slug: z.string(),
    surface: z.string(),
    action: z.string().optional(),
    input: z.record(z.string(), z.unknown()).default({}),
    job_id: z.string().nullish(),
    case_id: z.string().nullish(),
    step_id: z.string().nullish(),
    idempotency_key: z.string().nullish(),
  }),
})

export interface Hosted {
  agents: Map<string, AgentDefinition>
  handshake: Handshake
}

export type Rpc = (body: unknown, tokenHeader: string | undefined, hosted: Hosted) => Promise<Input>

function failure(code: number, message: string, data?: Input): Input {
  return { error: { code, message, data } }
}

/** Answers JSON-RPC calls with the same checks, in the same order, as the Supervaizer SDK. */
export function createRpc(jobs: Jobs, checkToken: TokenCheck, onCall?: (request: ActionRequest) => void): Rpc {
  const once = createOnce()

  function handlerOf(agent: AgentDefinition, action: string): ActionHandler | undefined {
    if (!actionsOf(agent).includes(action)) return undefined
    const forJobs = jobs.actions[action]
    return agent.actions?.[action] ?? listerOf(agent, action) ?? (forJobs && ((request) => forJobs(agent, request)))
  }

  async function invoke(agent: AgentDefinition | undefined, request: ActionRequest, action: string): Promise<Input> {
    const handler = agent && handlerOf(agent, action)
    if (!handler) return failure(RPC_ERRORS.unknownAction, `Action handler not registered: ${action}`)
    try {
      return { result: await once(request, handler) }
    } catch (error) {
      process.emitWarning(`${request.agent_slug}: the ${action} handler failed: ${error}`)
      return failure(RPC_ERRORS.handlerFailed, 'Action handler failed')
    }
  }

  async function dispatch(
    { method, params }: z.infer<typeof callSchema>,
    tokenHeader: string | undefined,
    { agents, handshake }: Hosted,
  ): Promise<Input> {
    if (method !== METHODS.invoke && method !== METHODS.load) {
      return failure(RPC_ERRORS.unknownMethod, `Method not found: ${method}`)
    }
    const scope = method === METHODS.invoke ? params.action : params.surface
    if (!scope) return failure(RPC_ERRORS.invalidParams, 'params.action is required')
    const code = await checkToken(tokenHeader, params, [method, scope], handshake)
    if (code) return failure(RPC_ERRORS.tokenRefused, 'Workspace authorization failed', { code })
    onCall?.(params)
    const agent = agents.get(params.agent_slug)
    return method === METHODS.invoke ? invoke(agent, params, scope) : loadSurface(jobs, agent, params)
  }

  return async (body, tokenHeader, hosted) => {
    const call = callSchema.safeParse(body)
    if (!call.success) {
      return { jsonrpc: '2.0', id: null, ...failure(RPC_ERRORS.invalidParams, z.prettifyError(call.error)) }
    }
    return { jsonrpc: '2.0', id: call.data.id, ...(await dispatch(call.data, tokenHeader, hosted)) }
  }
}

function listerOf(agent: AgentDefinition, action: string): ActionHandler | undefined {
  const [resource, list] = Object.entries(agent.resources ?? {}).find(([id]) => listActionOf(id) === action) ?? []
  return list && (async () => ({ status: 'ok', effects: [{ type: 'resource.listed', resource, items: await list() }] }))
}

function loadSurface(jobs: Jobs, agent: AgentDefinition | undefined, request: ActionRequest): Input {
  const { surface } = request
  const document = agent && documentOf(jobs, agent, request)
  if (!document) return failure(RPC_ERRORS.unknownSurface, `Surface handler not registered: ${surface}`)
  return { result: { surface, a2ui_version: null, a2ui_catalog_version: null, document } }
}

function documentOf(jobs: Jobs, agent: AgentDefinition, request: ActionRequest): Input | undefined {
  if (request.surface === SURFACES.awaiting) return jobs.findQuestion(agent, request)
  if (request.surface !== ACTIONS.start || !agent.form) return undefined
  return { type: 'Form', ...agent.form, submit: { action: ACTIONS.start, label: 'Start' } }
}
