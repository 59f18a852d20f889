import { union } from 'es-toolkit'
import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { REASONING_EFFORTS } from '@/lib/base/reasoning-efforts'
import type { Studio } from '@/lib/context/studio'
import { storedDefinitionSchema } from './builtin-definition'
import { findAgent } from './find'

const definitionViewSchema = z.object({
  systemPrompt: z.string(),
  promptVersion: z.int().nullable(),
  provider: z.string().nullable().describe('Null for that of the AI_ variables'),
  model: z.string().nullable().describe('Null for AI_MODEL'),
  fallback: z.object({ provider: z.string().optional(), model: z.string() }).nullable(),
  toolServers: z.array(z.string()).describe('Only their names, since the rest may hold secrets'),
  mcpServers: z.array(z.string()).describe('Those of toolServers that studio.yaml declares for this agent alone'),
  tools: z.array(z.string()).nullable().describe('Null for all'),
  askQuestions: z.boolean().nullable().describe('Null for the default, which is that it may not'),
  maxSteps: z.int().nullable(),
  maxOutputTokens: z.int().nullable(),
  reasoningEffort: z.enum(REASONING_EFFORTS).nullable(),
})

export const agentDefinitionSchema = z.object({
  definition: definitionViewSchema.nullable().describe('Null for a remote agent'),
})

export type DefinitionView = z.output<typeof definitionViewSchema>

export async function getAgentDefinition(
  studio: Studio,
  actor: Actor,
  { name }: { name: string },
): Promise<z.output<typeof agentDefinitionSchema>> {
  const { definition, promptVersion } = await findAgent(studio.db, actor, name)
  if (!definition) return { definition: null }
  const stored = storedDefinitionSchema.parse(definition)
  const { systemPrompt, provider = null, model = null, fallback = null, tools = null } = stored
  const { maxSteps = null, maxOutputTokens = null, reasoningEffort = null, askQuestions = null } = stored
  const mcpServers = Object.keys(stored.mcpServers ?? {})
  const toolServers = union(stored.toolServers ?? [], mcpServers)
  return {
    definition: {
      ...{ systemPrompt, promptVersion, provider, model, fallback, toolServers, mcpServers, tools },
      ...{ maxSteps, maxOutputTokens, reasoningEffort, askQuestions },
    },
  }
}
