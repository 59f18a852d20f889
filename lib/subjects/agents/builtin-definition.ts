import { cloneDeepWith, mapValues } from 'es-toolkit'
import { z } from 'zod'
import { REASONING_EFFORTS } from '@/lib/base/reasoning-efforts'
import { flagSchema, nameSchema } from '@/lib/base/schemas'
import type { SecretBox } from '@/lib/base/secret-box'
import type { Form } from '@/lib/forms/schema'

const MAX_PROMPT_LENGTH = 100_000
const MAX_STEPS = 1000
const MAX_TOOLS = 500
const MAX_OUTPUT_TOKENS = 1_000_000
export const MAX_MCP_SERVERS = 50

export type ReasoningEffort = (typeof REASONING_EFFORTS)[number]

export const promptSchema = z.string().trim().min(1).max(MAX_PROMPT_LENGTH)

/** YAML reads `PORT: 8080` as a number, but a program needs a string. */
const scalarText = z.union([z.string(), z.number(), z.boolean()]).transform(String)

const tools = z.array(nameSchema).optional().describe('The only tools that the agent may call. Default: all')

const httpServerSchema = z.strictObject({
  url: z.string().trim().min(1).describe('The address of a Streamable HTTP server'),
  headers: z.record(z.string(), scalarText).optional(),
  tools,
})

const stdioServerSchema = z.strictObject({
  command: z.string().trim().min(1).describe('The program to run, without its arguments'),
  args: z.array(scalarText).optional(),
  env: z.record(z.string(), scalarText).optional(),
  cwd: z.string().trim().min(1).optional(),
  tools,
})

export const mcpServerSchema = z.union([httpServerSchema, stdioServerSchema])

export const definitionSchema = z.object({
  systemPrompt: promptSchema.describe('Who the agent is. An agent that has one is built-in'),
  provider: nameSchema.optional().describe("A provider's name. Default: the one that the AI_ variables set"),
  model: nameSchema.optional().describe('Default, with the default provider: AI_MODEL'),
  fallback: z
    .strictObject({
      provider: nameSchema.optional().describe('Default: the one that the AI_ variables set'),
      model: nameSchema,
    })
    .optional()
    .describe('The model to ask when the first stays unavailable'),
  toolServers: z.array(nameSchema).max(MAX_MCP_SERVERS).optional().describe("The workspace's tool servers, by name"),
  tools: z.array(nameSchema).max(MAX_TOOLS).optional().describe('The only tools that it may call. Default: all'),
  askQuestions: flagSchema.optional().describe('Whether it may ask a person a question, and wait. Default: false'),
  maxOutputTokens: z.int().min(1).max(MAX_OUTPUT_TOKENS).optional().describe('The most that one model call may write'),
  reasoningEffort: z.enum(REASONING_EFFORTS).optional().describe("Default: the model's own"),
  maxSteps: z.int().min(1).max(MAX_STEPS).optional().describe('The most model calls in one run'),
  mcpServers: z.record(z.string(), mcpServerSchema).optional(),
})

/** `Agent.definition`. Any part of a server may be a secret, so each is sealed whole and only its name can be read. */
export const storedDefinitionSchema = definitionSchema.extend({
  mcpServers: z.record(z.string(), z.string()).optional(),
})

/** The parts of a definition that hold no secret. */
export const OPEN_FIELDS = definitionSchema.omit({ mcpServers: true }).keyof().options

export type McpServer = z.output<typeof mcpServerSchema>
export type Definition = z.output<typeof definitionSchema>
export type StoredDefinition = z.output<typeof storedDefinitionSchema>

export const BUILTIN_FORM: Form = {
  fields: [
    {
      id: 'taskPrompt',
      // A form has one label for all readers, and this word is the same in each of Studio's languages.
      label: 'Prompt',
      type: 'text',
      required: true,
      multiline: true,
      validation: { max_length: MAX_PROMPT_LENGTH },
    },
  ],
}

export function sealDefinition(secrets: SecretBox, { mcpServers, ...rest }: Definition): StoredDefinition {
  if (!mcpServers) return rest
  return { ...rest, mcpServers: mapValues(mcpServers, (server) => secrets.seal(JSON.stringify(server))) }
}

/** The servers come back with their references unresolved. Show, log and audit nothing of them but their names. */
export function openDefinition(secrets: SecretBox, stored: unknown): Definition {
  const { mcpServers, ...rest } = storedDefinitionSchema.parse(stored)
  if (!mcpServers) return rest
  const open = (sealed: string): McpServer => mcpServerSchema.parse(JSON.parse(secrets.open(sealed)))
  return { ...rest, mcpServers: mapValues(mcpServers, open) }
}

/** Matches `${NAME}`, and the escaped form `$${NAME}`, which stands for the literal text `${NAME}`. */
const REFERENCE = /\$(\$?)\{([A-Za-z_]\w*)\}/g

export class UnsetReference extends Error {
  constructor(readonly variable: string) {
    super(`The environment variable ${variable} is not set.`)
  }
}

/** The variables that a text refers to. */
export function referencesIn(text: string): string[] {
  return [...text.matchAll(REFERENCE)].flatMap(([, escaped, name]) => (escaped ? [] : [name as string]))
}

/** Fills in every `${NAME}` in the value's strings, at any depth. Throws `UnsetReference` if one is unset or empty. */
export function resolveReferences<Value>(value: Value, env: Record<string, string | undefined>): Value {
  function fill(reference: string, escaped: string, name: string): string {
    if (escaped) return reference.slice(1)
    const found = Object.hasOwn(env, name) && env[name]
    if (!found) throw new UnsetReference(name)
    return found
  }
  return cloneDeepWith(value, (part) => (typeof part === 'string' ? part.replace(REFERENCE, fill) : undefined))
}
