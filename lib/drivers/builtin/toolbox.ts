import { createHash } from 'node:crypto'
import type { Tool } from '@modelcontextprotocol/client'
import { cloneDeepWith, uniq } from 'es-toolkit'
import type { Phrase } from '@/lib/base/phrase'
import type { Masker, Redactor } from '@/lib/base/redact'
import type { JsonObject } from '@/lib/base/schemas'
import type { ToolAnswer } from '@/lib/drivers/tools/answer'
import { connectTo } from '@/lib/drivers/tools/connect'
import {
  annotationsOf,
  causeOf,
  createMcpSession,
  type McpSession,
  type Offer,
  type ToolAnnotations,
} from '@/lib/drivers/tools/mcp'
import { withPatience } from '@/lib/drivers/tools/patience'
import { ToolServerProblem } from '@/lib/drivers/tools/problem'
import type { ToolStudio } from '@/lib/drivers/tools/refresh'
import { storable } from '@/lib/protocol/text'
import { type ApprovalRule, findUnknownRequired } from '@/lib/subjects/agents/approval'
import { type Definition, resolveReferences } from '@/lib/subjects/agents/builtin-definition'
import { allowedToolsOf, findToolServersByName, openEndpoint } from '@/lib/subjects/tool-servers/find'
import { namesTool } from '@/lib/subjects/tool-servers/tool-names'
import { failure } from './ending'
import { QUESTION_TOOL } from './question'

/** The most that OpenAI accepts in one request; the other providers share its rule for names. */
export const MAX_TOOLS = 128
const MAX_NAME_LENGTH = 64
const MAX_INSTRUCTIONS_LENGTH = 10_000
const LOGGED_STDERR_LENGTH = 2000
const FOREIGN_MARK =
  'The call was not made. Its arguments hold a [redacted:…] mark, which stands for a secret that this tool’s server did not print in this run. Leave the mark out.'

export interface OfferedTool extends Pick<Tool, 'description' | 'inputSchema'> {
  /** Its server's name, and its own name there. */
  origin: { server: string; tool: string }
  /** A digest of its server's address or command, since a server keeps its name when it is pointed elsewhere. */
  destination: string
  annotations: ToolAnnotations
  call(input: JsonObject, isInTime?: () => boolean): Promise<ToolAnswer>
}

interface OpenToolbox {
  /** By the name that the model is given. */
  tools: Map<string, OfferedTool>
  /** The name under which the model may ask a person, if it may. */
  questionTool?: string
  /** How the servers whose tools are offered want them to be used, in their own words. */
  instructions: { server: string; text: string }[]
}

/** The tools of all of a job's servers. */
export interface Toolbox {
  open(): Promise<OpenToolbox>
  close(): Promise<void>
}

interface ToolboxJob {
  runId: string
  workspaceId: string
  definition: Pick<Definition, 'mcpServers' | 'toolServers' | 'tools' | 'askQuestions'>
  approval?: ApprovalRule
  /** Whether it has been taken up with work done and more to do. */
  goesOn?: boolean
  signal: AbortSignal
  /** The secrets of the workspace's servers are added to it. */
  redact: Redactor
}

interface Source extends Pick<OfferedTool, 'destination'> {
  name: string
  /** Null allows every tool. */
  allowed: string[] | null
  /** The tools without which the job must not begin. */
  required: string[]
  session: McpSession
}

type OpenSource = Source & Offer & Masker

export function createToolbox(studio: ToolStudio, job: ToolboxJob): Toolbox {
  const { runId, workspaceId, definition, approval, signal, redact } = job
  const { mcpServers = {}, toolServers = [], tools: wanted, askQuestions } = definition
  const patience = { clock: studio.clock, signal, goesOn: job.goesOn }
  let sources: Source[] = []

  async function findSources(): Promise<Source[]> {
    // Only the operator's file may refer to the environment.
    const fromFile = Object.entries(resolveReferences(mcpServers, process.env))
    const stored = await findToolServersByName(studio.db, workspaceId, toolServers)
    const fromWorkspace = uniq(toolServers).map((name) => {
      const server = stored.find((each) => each.name === name)
      if (!server) throw failure({ key: 'toolServers.errors.unknown', values: { name } })
      return server
    })
    signal.throwIfAborted()
    return [
      ...fromFile.map(([name, server]) => ({
        name,
        destination: destinationOf(server),
        allowed: server.tools ?? null,
        required: server.tools ?? [],
        session: withPatience(() => createMcpSession(server, signal), patience),
      })),
      ...fromWorkspace.map((server) => ({
        name: server.name,
        destination: destinationOf(openEndpoint(studio.secrets, server)),
        allowed: allowedToolsOf(server),
        required: [],
        session: withPatience(() => connectTo(studio, server, signal, redact), patience),
      })),
    ]
  }

  function broken({ name: server, session }: Source, key: Phrase['key'], error: unknown): never {
    signal.throwIfAborted()
    studio.log.warn({ server, stderr: redact(session.stderr()).slice(-LOGGED_STDERR_LENGTH) }, 'An MCP server failed')
    if (error instanceof ToolServerProblem) throw failure(error.phrase)
    throw failure({ key, values: { server, cause: causeOf(error) } })
  }

  async function openSource(source: Source): Promise<OpenSource> {
    const offer = await source.session.open().catch((error) => broken(source, 'builtin.mcp.unreachable', error))
    const masker = redact.masker(JSON.stringify([runId, source.name, source.destination]))
    return { ...source, ...offer, ...masker, instructions: offer.instructions && masker.mask(offer.instructions) }
  }

  /** The model is given no secret that a server prints. It can hand one back to that server, which knows it already. */
  async function callMasked(
    source: OpenSource,
    tool: Tool,
    input: JsonObject,
    isInTime?: () => boolean,
  ): Promise<ToolAnswer> {
    if (source.unmask(JSON.stringify(input)) === null) return { text: FOREIGN_MARK, failed: true }
    const unmasked = mapTexts(input, source.unmask)
    // A call with no answer ends the job, since the model would otherwise repeat a call that may have taken effect.
    const answer = await source.session
      .call(tool, unmasked, isInTime)
      .catch((error) => broken(source, 'builtin.mcp.lost', error))
    return { ...answer, text: source.mask(answer.text) }
  }

  return {
    async open() {
      sources = await findSources()
      const opened = await Promise.all(sources.map(openSource))
      const origins = opened.flatMap(({ name, tools }) => tools.map((tool) => ({ server: name, tool: tool.name })))
      const unknown = approval && findUnknownRequired(approval, origins)
      if (unknown) throw failure({ key: 'builtin.mcp.noSuchHeldTool', values: { tool: unknown } })
      const chosen = chooseTools(opened, wanted, askQuestions ? MAX_TOOLS - 1 : MAX_TOOLS)
      const tools = new Map<string, OfferedTool>()
      for (const { source, tool } of chosen) {
        const shared = chosen.some((other) => other.source !== source && other.tool.name === tool.name)
        tools.set(freeName(shared ? `${source.name}_${tool.name}` : tool.name, tools), {
          description: tool.description && source.mask(tool.description),
          inputSchema: mapTexts(tool.inputSchema, source.mask),
          origin: { server: source.name, tool: tool.name },
          destination: source.destination,
          annotations: annotationsOf(tool),
          call: (input, isInTime) => callMasked(source, tool, input, isInTime),
        })
      }
      const questionTool = askQuestions ? freeName(QUESTION_TOOL, tools) : undefined
      return { tools, questionTool, instructions: uniq(chosen.map(({ source }) => source)).flatMap(instructionsOf) }
    },
    async close() {
      await Promise.allSettled(sources.map(({ session }) => session.close()))
    },
  }
}

/** The tools that both their server's list and the agent's allow. One that is counted on but gone ends the job. */
function chooseTools(
  sources: OpenSource[],
  wanted: string[] | undefined,
  most: number,
): { source: OpenSource; tool: Tool }[] {
  for (const { name: server, required, tools } of sources) {
    const tool = required.find((name) => !tools.some((each) => each.name === name))
    if (tool) throw failure({ key: 'builtin.mcp.noSuchTool', values: { server, tool } })
  }
  const all = sources.flatMap((source) => source.tools.map((tool) => ({ source, tool })))
  const gone = wanted?.find((entry) => !all.some(({ source, tool }) => namesTool(entry, source.name, tool.name)))
  if (gone) throw failure({ key: 'toolServers.problem.noSuchTool', values: { tool: gone } })

  const chosen = all
    .filter(({ source, tool }) => source.allowed?.includes(tool.name) ?? true)
    .filter(({ source, tool }) => wanted?.some((entry) => namesTool(entry, source.name, tool.name)) ?? true)
  if (chosen.length > most) {
    throw failure({ key: 'builtin.mcp.tooManyTools', values: { count: chosen.length, most } })
  }
  return chosen
}

function mapTexts<Value>(value: Value, change: (text: string) => string | null): Value {
  return cloneDeepWith(value, (part) => (typeof part === 'string' ? change(part) : undefined))
}

/** Headers and the environment are left out, so that a key can be replaced while a call waits. */
function destinationOf({ url, command, args }: { url?: string; command?: string; args?: string[] }): string {
  return createHash('sha256')
    .update(JSON.stringify([url, command, args ?? []]))
    .digest('base64url')
}

function instructionsOf({ name, instructions }: OpenSource): OpenToolbox['instructions'] {
  return instructions ? [{ server: name, text: storable(instructions.slice(0, MAX_INSTRUCTIONS_LENGTH)) }] : []
}

function freeName(wanted: string, taken: Map<string, unknown>): string {
  // Gemini also wants a name to begin with a letter or an underscore.
  const plain = wanted.replace(/[^\w-]/g, '_').replace(/^(?=[\d-])/, '_')
  for (let number = 1; ; number++) {
    const suffix = number === 1 ? '' : `_${number}`
    const name = plain.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix
    if (name && !taken.has(name)) return name
  }
}
