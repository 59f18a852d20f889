import { once } from 'node:events'
import {
  type AuthProvider,
  type CallToolResult,
  Client,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
} from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { withTimeout } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import { MINUTE, SECOND } from '@/lib/base/time'
import { codeOf, HELD_BACK, MAX_ANSWER_BYTES } from '@/lib/net/web'
import { READ_ONLY_HEADER } from '@/lib/protocol/mcp'
import type { McpServer } from '@/lib/subjects/agents/builtin-definition'
import { version } from '@/package.json'
import { readError, readResult, type ToolAnswer } from './answer'
import { createSessionHttp } from './http'

const CONNECT_TIMEOUT_MS = MINUTE
const TOOL_TIMEOUT_MS = 5 * MINUTE
const GOODBYE_TIMEOUT_MS = 2 * SECOND
const KEPT_STDERR_LENGTH = 20_000
const NOT_SENT = 'The call was not made, since Studio could not send it in time. It is safe to ask for it again.'

export type { ToolAnswer }

/** What a server offers. */
export interface Offer {
  tools: Tool[]
  /** How it wants its tools to be used. */
  instructions?: string
}

/** What a server says of a tool. MCP's default for both is false. */
export interface ToolAnnotations {
  readOnlyHint: boolean
  idempotentHint: boolean
}

/** One job's connection to one MCP server. */
export interface McpSession {
  /** Connects, and lists every page of the tools that Studio can call. */
  open(): Promise<Offer>
  /**
   * Sends a call again only if its connection broke and its server marks the tool as read-only or idempotent. Any other
   * call leaves only if `isInTime` holds once its token is fresh and its connection open.
   */
  call(tool: Tool, input: JsonObject, isInTime?: () => boolean): Promise<ToolAnswer>
  /** The end of what a program wrote to its standard error. */
  stderr(): string
  close(): Promise<void>
}

/** The server's references must have been resolved. */
export function createMcpSession(server: McpServer, signal: AbortSignal, authProvider?: AuthProvider): McpSession {
  const http = createSessionHttp()
  // Asking a program for its protocol version would start it twice, so it is spoken to in the older one.
  const versionNegotiation = { mode: 'url' in server ? 'auto' : 'legacy' } as const
  const client = new Client({ name: 'studio', version }, { versionNegotiation, logger: {} })
  let transport: StreamableHTTPClientTransport | StdioClientTransport | undefined
  let stderr = ''

  function createTransport(): NonNullable<typeof transport> {
    if ('url' in server) {
      const requestInit = { headers: { ...server.headers, [READ_ONLY_HEADER]: 'true' } }
      return new StreamableHTTPClientTransport(new URL(server.url), { requestInit, authProvider, fetch: http.fetch })
    }
    // Beside `env`, the SDK passes on only HOME, PATH and a few more, so none of Studio's secrets.
    const { command, args, env, cwd } = server
    const program = new StdioClientTransport({
      command,
      args,
      env,
      cwd,
      stderr: 'pipe',
      maxBufferSize: MAX_ANSWER_BYTES,
    })
    program.stderr?.on('data', (chunk) => {
      stderr = (stderr + chunk).slice(-KEPT_STDERR_LENGTH)
    })
    return program
  }

  async function open(): Promise<Offer> {
    transport = createTransport()
    await client.connect(transport)
    const { tools } = await client.listTools()
    return {
      // Studio does not speak MCP's tasks, so every call to such a tool would be refused.
      tools: tools.filter(({ execution }) => execution?.taskSupport !== 'required'),
      instructions: client.getInstructions()?.trim() || undefined,
    }
  }

  return {
    // Parts of the SDK's handshake heed neither a signal nor a timeout. `close` ends what is left of it.
    open: () => withTimeout(() => abortable(open(), signal), CONNECT_TIMEOUT_MS),
    async call(tool, input, isInTime) {
      // Given the output schema, the SDK would compile it, and throw away the answer of a tool that acted but missed it.
      const options = { signal, timeout: TOOL_TIMEOUT_MS, toolDefinition: { ...tool, outputSchema: undefined } }
      const send = (): Promise<CallToolResult> => client.callTool({ name: tool.name, arguments: input }, options)
      const { readOnlyHint, idempotentHint } = annotationsOf(tool)
      try {
        return readResult(tool, await (readOnlyHint || idempotentHint ? send() : http.atMostOnce(send, isInTime)))
      } catch (error) {
        // The server rejected the call, perhaps for its arguments, so the model is told and can correct them.
        if (error instanceof ProtocolError) return readError(tool, error.message)
        if (codeOf(error) === HELD_BACK) return { text: NOT_SENT, failed: true }
        throw error
      }
    },
    stderr: () => stderr,
    async close() {
      // A server that cannot be told drops the session in its own time.
      const remote = transport instanceof StreamableHTTPClientTransport ? transport : undefined
      if (remote) await withTimeout(() => remote.terminateSession(), GOODBYE_TIMEOUT_MS).catch(() => {})
      await transport?.close()
      await http.close()
    },
  }
}

async function abortable<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  const settled = new AbortController()
  const aborted = once(signal, 'abort', { signal: settled.signal }).then(() => Promise.reject(signal.reason))
  return Promise.race([work, aborted]).finally(() => settled.abort())
}

/** The SDK's messages quote addresses, commands and whole pages, so only a protocol error is quoted. */
export function causeOf(error: unknown): string {
  if (error instanceof ProtocolError) return error.message
  if (error instanceof SdkHttpError) return `HTTP ${error.status}`
  return codeOf(error) ?? (error instanceof Error ? error.name : 'Error')
}

export function annotationsOf({ annotations }: Tool): ToolAnnotations {
  return { readOnlyHint: annotations?.readOnlyHint === true, idempotentHint: annotations?.idempotentHint === true }
}
