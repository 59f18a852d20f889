import type { Tool } from '@modelcontextprotocol/client'
import type { JsonObject } from '@/lib/base/schemas'
import { causeOf, createMcpSession, type McpSession, type ToolAnswer } from '@/lib/drivers/tools/mcp'
import type { McpServer } from '@/lib/subjects/agents/builtin-definition'
import { failure } from './ending'

/** The most that OpenAI accepts in one request; both providers share its rule for names. */
export const MAX_TOOLS = 128
const MAX_NAME_LENGTH = 64

export interface OfferedTool extends Pick<Tool, 'description' | 'inputSchema'> {
  call(input: JsonObject): Promise<ToolAnswer>
}

/** The tools of all of a job's servers. */
export interface Toolbox {
  /** By the name that the model is given. */
  open(): Promise<Map<string, OfferedTool>>
  close(): Promise<void>
}

interface Source {
  name: string
  allowed?: string[]
  session: McpSession
}

export function createToolbox(
  servers: Record<string, McpServer>,
  signal: AbortSignal,
  onFault: (server: string, stderr: string) => void,
): Toolbox {
  const sources = Object.entries(servers).map(
    ([name, server]): Source => ({ name, allowed: server.tools, session: createMcpSession(server, signal) }),
  )

  function broken(
    { name, session }: Source,
    key: 'builtin.mcp.unreachable' | 'builtin.mcp.lost',
    error: unknown,
  ): never {
    signal.throwIfAborted()
    onFault(name, session.stderr())
    throw failure({ key, values: { server: name, cause: causeOf(error) } })
  }

  async function toolsOf(source: Source): Promise<{ source: Source; tool: Tool }[]> {
    const { name, allowed, session } = source
    const tools = await session.open().catch((error: unknown) => broken(source, 'builtin.mcp.unreachable', error))
    const missing = allowed?.find((wanted) => !tools.some((tool) => tool.name === wanted))
    if (missing) throw failure({ key: 'builtin.mcp.noSuchTool', values: { server: name, tool: missing } })
    return tools.filter((tool) => allowed?.includes(tool.name) ?? true).map((tool) => ({ source, tool }))
  }

  return {
    async open() {
      const found = (await Promise.all(sources.map(toolsOf))).flat()
      if (found.length > MAX_TOOLS) {
        throw failure({ key: 'builtin.mcp.tooManyTools', values: { count: found.length, most: MAX_TOOLS } })
      }
      const offered = new Map<string, OfferedTool>()
      for (const { source, tool } of found) {
        const shared = found.some((other) => other.source !== source && other.tool.name === tool.name)
        const name = shared ? `${source.name}_${tool.name}` : tool.name
        offered.set(freeName(name, offered), {
          description: tool.description,
          inputSchema: tool.inputSchema,
          // A call with no answer ends the job, since the model would otherwise repeat a call that may have taken
          // effect.
          call: (input) =>
            source.session.call(tool.name, input).catch((error: unknown) => broken(source, 'builtin.mcp.lost', error)),
        })
      }
      return offered
    },
    async close() {
      await Promise.allSettled(sources.map(({ session }) => session.close()))
    },
  }
}

function freeName(wanted: string, taken: Map<string, unknown>): string {
  const plain = wanted.replace(/[^\w-]/g, '_')
  for (let number = 1; ; number++) {
    const suffix = number === 1 ? '' : `_${number}`
    const name = plain.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix
    if (name && !taken.has(name)) return name
  }
}
