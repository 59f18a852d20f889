import { once } from 'node:events'
import {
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
import { codeOf, createWeb, MAX_ANSWER_BYTES } from '@/lib/net/web'
import type { McpServer } from '@/lib/subjects/agents/builtin-definition'
import { version } from '@/package.json'

const CONNECT_TIMEOUT_MS = MINUTE
const TOOL_TIMEOUT_MS = 5 * MINUTE
const GOODBYE_TIMEOUT_MS = 2 * SECOND
const KEPT_STDERR_LENGTH = 20_000

export interface ToolAnswer {
  text: string
  failed: boolean
}

/** One job's connection to one MCP server. */
export interface McpSession {
  /** Connects, and lists every page of the server's tools. */
  open(): Promise<Tool[]>
  /** Never repeats a call: the tool may have acted. */
  call(name: string, input: JsonObject): Promise<ToolAnswer>
  /** The end of what a program wrote to its standard error. */
  stderr(): string
  close(): Promise<void>
}

/** The server's references must have been resolved. */
export function createMcpSession(server: McpServer, signal: AbortSignal): McpSession {
  const web = createWeb()
  // Asking a program for its protocol version would start it twice, so it is spoken to in the older one.
  const versionNegotiation = { mode: 'url' in server ? 'auto' : 'legacy' } as const
  const client = new Client({ name: 'studio', version }, { versionNegotiation, logger: {} })
  let transport: StreamableHTTPClientTransport | StdioClientTransport | undefined
  let stderr = ''

  function createTransport(): NonNullable<typeof transport> {
    if ('url' in server) {
      const requestInit = { headers: server.headers }
      return new StreamableHTTPClientTransport(new URL(server.url), { requestInit, fetch: web.fetch })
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

  async function open(): Promise<Tool[]> {
    transport = createTransport()
    await client.connect(transport)
    return (await client.listTools()).tools
  }

  return {
    // Parts of the SDK's handshake heed neither a signal nor a timeout. `close` ends what is left of it.
    open: () => withTimeout(() => abortable(open(), signal), CONNECT_TIMEOUT_MS),
    async call(name, input) {
      try {
        const result = await client.callTool({ name, arguments: input }, { signal, timeout: TOOL_TIMEOUT_MS })
        return { text: textOf(result), failed: result.isError === true }
      } catch (error) {
        // The server rejected the call, perhaps for its arguments, so the model is told and can correct them.
        if (error instanceof ProtocolError) return { text: error.message, failed: true }
        throw error
      }
    },
    stderr: () => stderr,
    async close() {
      // A server that cannot be told drops the session in its own time.
      const http = transport instanceof StreamableHTTPClientTransport ? transport : undefined
      if (http) await withTimeout(() => http.terminateSession(), GOODBYE_TIMEOUT_MS).catch(() => {})
      await transport?.close()
      await web.close()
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

/** Images, sound and other binary parts are named, not passed on. */
function textOf({ content, structuredContent }: CallToolResult): string {
  if (content.length === 0 && structuredContent !== undefined) return JSON.stringify(structuredContent)
  return content
    .map((part) => {
      if (part.type === 'text') return part.text
      if (part.type === 'resource_link') return part.uri
      return part.type === 'resource' && 'text' in part.resource ? part.resource.text : `[${part.type}]`
    })
    .join('\n')
}
