import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { onTestFinished } from 'vitest'
import type { JsonObject } from '@/lib/base/schemas'
import { MCP_PATH } from '@/lib/protocol/mcp'

/** The official client, connected to Studio's MCP server. It closes with the test. */
export async function connectAssistant(origin: string, key: string, mode: 'auto' | 'legacy' = 'auto') {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } })
  const requestInit = { headers: { authorization: `Bearer ${key}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL(MCP_PATH, origin), { requestInit }))
  onTestFinished(() => client.close())

  /** The tool's answer, which for a refusal is `{error}`. */
  async function call(name: string, input: JsonObject = {}) {
    const { content, isError = false } = await client.callTool({ name, arguments: input })
    const answer = JSON.parse(content[0]?.type === 'text' ? content[0].text : '')
    if (isError !== 'error' in answer) throw new Error(`${name} says isError ${isError} of ${JSON.stringify(answer)}`)
    return answer
  }
  return { client, call }
}
