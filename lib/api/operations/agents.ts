import { z } from 'zod'
import { pageOf } from '@/lib/base/schemas'
import { getConnectionSettings } from '@/lib/subjects/agents/connection'
import { agentDefinitionSchema, getAgentDefinition } from '@/lib/subjects/agents/definition'
import { a2aSchema, cardViewSchema, signingSecretSchema } from '@/lib/subjects/agents/endpoint-schemas'
import {
  byPromptVersionSchema,
  getPromptVersion,
  listPromptVersions,
  listPromptVersionsSchema,
  promptVersionSchema,
  promptVersionSummarySchema,
} from '@/lib/subjects/agents/prompt-versions'
import {
  agentFormQuerySchema,
  agentFormViewSchema,
  agentViewSchema,
  byAgentNameSchema,
  connectionSettingsSchema,
  handOverAgentSchema,
  listAgentsSchema,
  listRegistrationsSchema,
  registrationViewSchema,
} from '@/lib/subjects/agents/schemas'
import { getAgentForm } from '@/lib/subjects/schedules/start-form'
import { createAgent, getCreatedAgent } from '@/lib/workflows/registration/create'
import { getSavedAgent, saveAgentDraft, storeAgentDraft } from '@/lib/workflows/registration/drafts'
import { getAgentCard, previewCard } from '@/lib/workflows/registration/endpoint-checks'
import { handOverAgent } from '@/lib/workflows/registration/hand-over'
import { getAgent, listAgents, listRegistrations } from '@/lib/workflows/registration/read'
import { restoreAgent, retireAgent } from '@/lib/workflows/registration/retire'
import {
  createAgentSchema,
  createdAgentSchema,
  saveAgentDraftSchema,
  savedAgentSchema,
  storeAgentDraftSchema,
  updateAgentSchema,
} from '@/lib/workflows/registration/schemas'
import { getRenewedSecret, renewSigningSecret } from '@/lib/workflows/registration/signing-secret'
import { updateAgent } from '@/lib/workflows/registration/update'
import { creation, operation } from '../operation'

export const agentOperations = {
  listAgents: operation({
    http: 'GET /api/agents',
    summary: 'List agents',
    input: listAgentsSchema,
    output: pageOf(agentViewSchema),
    run: listAgents,
  }),
  createAgent: creation({
    http: 'POST /api/agents',
    summary: 'Create a built-in agent, or add an A2A or HTTP one',
    input: createAgentSchema,
    output: createdAgentSchema,
    status: 201,
    create: createAgent,
    replay: getCreatedAgent,
  }),
  getAgent: operation({
    http: 'GET /api/agents/{name}',
    summary: 'Read an agent',
    input: byAgentNameSchema,
    output: agentViewSchema,
    run: getAgent,
  }),
  updateAgent: operation({
    http: 'PATCH /api/agents/{name}',
    summary:
      "Change an agent's limits and guards, a built-in agent's prompt, model and tools, or an A2A or HTTP agent's address",
    input: updateAgentSchema,
    output: agentViewSchema,
    run: updateAgent,
  }),
  retireAgent: operation({
    http: 'POST /api/agents/{name}/retire',
    summary: 'Retire a built-in, A2A or HTTP agent, which pauses its schedules',
    input: byAgentNameSchema,
    output: agentViewSchema,
    run: retireAgent,
  }),
  restoreAgent: operation({
    http: 'POST /api/agents/{name}/restore',
    summary: 'Bring a retired agent back, with its schedules still paused',
    input: byAgentNameSchema,
    output: agentViewSchema,
    run: restoreAgent,
  }),
  previewAgentCard: operation({
    http: 'POST /api/agent-cards',
    summary: "Read an A2A agent's card, before adding the agent",
    input: z.strictObject({ a2a: a2aSchema.omit({ origin: true }) }),
    output: cardViewSchema,
    run: previewCard,
  }),
  getAgentCard: operation({
    http: 'GET /api/agents/{name}/card',
    summary: "Read an A2A agent's card as it is now",
    input: byAgentNameSchema,
    output: z.object({ card: cardViewSchema.nullable().describe('Null for another kind of agent') }),
    run: getAgentCard,
  }),
  renewSigningSecret: creation({
    http: 'POST /api/agents/{name}/signing-secret',
    summary: "Renew the secret that signs an HTTP agent's starts. The last one also signs for a day",
    input: byAgentNameSchema,
    output: signingSecretSchema,
    status: 201,
    create: renewSigningSecret,
    replay: getRenewedSecret,
  }),
  handOverAgent: operation({
    http: 'POST /api/agents/{name}/hand-over',
    summary: 'Let another agent key register an agent, and the other agents of its controller',
    input: handOverAgentSchema,
    output: agentViewSchema,
    run: handOverAgent,
  }),
  getAgentForm: operation({
    http: 'GET /api/agents/{name}/form',
    summary: "Load an agent's start form",
    input: agentFormQuerySchema,
    output: agentFormViewSchema,
    run: getAgentForm,
  }),
  getAgentDefinition: operation({
    http: 'GET /api/agents/{name}/definition',
    summary: "Read a built-in agent's prompt, model and tool servers",
    input: byAgentNameSchema,
    output: agentDefinitionSchema,
    run: getAgentDefinition,
  }),
  listPromptVersions: operation({
    http: 'GET /api/agents/{name}/prompts',
    summary: "List the versions of a built-in agent's prompt, newest first",
    input: listPromptVersionsSchema,
    output: pageOf(promptVersionSummarySchema),
    run: listPromptVersions,
  }),
  getPromptVersion: operation({
    http: 'GET /api/agents/{name}/prompts/{version}',
    summary: "Read one version of a built-in agent's prompt",
    input: byPromptVersionSchema,
    output: promptVersionSchema,
    run: getPromptVersion,
  }),
  storeAgentDraft: operation({
    http: 'PUT /api/agent-drafts/{id}',
    summary: 'Store a draft of a built-in agent, which admins can start to try it',
    input: storeAgentDraftSchema,
    output: agentViewSchema,
    run: storeAgentDraft,
  }),
  saveAgentDraft: creation({
    http: 'POST /api/agent-drafts/{id}/save',
    summary: 'Make a draft an agent, together with its first schedule',
    input: saveAgentDraftSchema,
    output: savedAgentSchema,
    status: 201,
    create: saveAgentDraft,
    replay: getSavedAgent,
  }),
  listRegistrations: operation({
    http: 'GET /api/registrations',
    summary: 'List registrations, newest first',
    input: listRegistrationsSchema,
    output: pageOf(registrationViewSchema),
    run: listRegistrations,
  }),
  getConnectionSettings: operation({
    http: 'GET /api/connection-settings',
    summary: 'Read the settings to paste into a new agent',
    input: z.strictObject({}),
    output: connectionSettingsSchema,
    run: getConnectionSettings,
  }),
}
