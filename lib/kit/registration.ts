import { ACTIONS, EVENTS, listActionOf, SURFACES } from '@/lib/protocol/names'
import type { AgentDefinition, Input } from './types'

export const RPC_PATH = '/a2a'

export interface ControllerIdentity {
  workspace: string
  serverId: string
  /** Where Studio reaches the controller. */
  url: string
  /** The key that Studio must present. */
  apiKey: string
}

export function actionsOf(agent: AgentDefinition): string[] {
  const forJobs = [
    ACTIONS.start,
    agent.sync !== false && ACTIONS.sync,
    agent.stop !== false && ACTIONS.stop,
    ACTIONS.submit,
    ACTIONS.getOutput,
  ]
  return [
    ...new Set([
      ...(agent.run ? forJobs.filter((action) => action !== false) : []),
      ...Object.keys(agent.resources ?? {}).map(listActionOf),
      ...Object.keys(agent.actions ?? {}),
    ]),
  ]
}

/** One entry of a registration's `agents`. */
export function buildAgent(agent: AgentDefinition): Input {
  const actions = actionsOf(agent)
  if (agent.scheduledStart === true && !actions.includes(ACTIONS.start)) {
    throw new Error(`${agent.slug}: scheduledStart needs the ${ACTIONS.start} action. Give the agent a run function.`)
  }
  const name = agent.name ?? agent.slug
  return {
    slug: agent.slug,
    name,
    description: agent.description ?? '',
    version: agent.version ?? '1.0.0',
    methods: {},
    ...(agent.billingCatalog && { billing_catalog: agent.billingCatalog }),
    supervaizer_v2: {
      supervaizer_contract_version: 2,
      agent: { id: agent.slug, slug: agent.slug, display_name: name },
      a2a: { controller_url: RPC_PATH },
      capabilities: {
        surfaces: [...(agent.form ? [ACTIONS.start] : []), ...(agent.run ? [SURFACES.awaiting] : [])],
        actions: actions.map((id) => ({
          id,
          mutating: id !== ACTIONS.sync && id !== ACTIONS.getOutput && !id.endsWith('.list'),
          scope: /^(job|step|artifact)\./.test(id) ? 'job' : 'workspace',
        })),
        ...(agent.scheduledStart === true && { scheduled_start: true }),
      },
      job_policy: {
        default_timeout_seconds: agent.timeoutSeconds ?? null,
        offline_start_policy: 'block',
        offline_running_policy: 'fail_in_studio',
        sync: actions.includes(ACTIONS.sync) ? { action: ACTIONS.sync, supported_statuses: [] } : null,
      },
      resources: Object.keys(agent.resources ?? {}).map((id) => ({ id, label: id, operations: ['list'] })),
      workspace_binding: null,
    },
  }
}

/** The whole `server.register` event. */
export function buildRegistration(controller: ControllerIdentity, agents: AgentDefinition[]): Input {
  return {
    source: { server: controller.serverId },
    workspace: controller.workspace,
    event_type: EVENTS.register,
    object_type: 'server',
    details: {
      server_id: controller.serverId,
      url: controller.url,
      api_key: controller.apiKey,
      agents: agents.map(buildAgent),
    },
  }
}
