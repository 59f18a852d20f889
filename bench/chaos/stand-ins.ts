import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { getRequestListener } from '@hono/node-server'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { random } from 'es-toolkit'
import { z } from 'zod'
import type { Said } from '@/examples/stand-in-provider/api'
import { startStandIn } from '@/examples/stand-in-provider/server'
import { SECOND } from '@/lib/base/time'
import { TOLD } from '@/lib/drivers/builtin/told'
import { TOOLS, type ToolCall } from './builtin-tally'

/** Both are slow, so that a kill finds calls under way. */
const LONGEST_CALL_MS = 2 * SECOND

interface Message {
  role: string
  content: unknown
  tool_calls?: { function: { name: string } }[]
}

/** A model, and an MCP server that counts its calls. */
export interface StandIns {
  modelUrl: string
  toolsUrl: string
  calls: ToolCall[]
  /** The requests that the model had been sent before. */
  repeatedModelCalls(): number
  stop(): void
}

export async function startStandIns(): Promise<StandIns> {
  const calls: ToolCall[] = []
  const asked = new Set<string>()
  let repeats = 0

  const model = await startStandIn({
    kind: 'openai-compatible',
    async reply({ body }) {
      const messages = body.messages as Message[]
      const task = /task-\d+/.exec(JSON.stringify(messages[1]))?.[0] ?? ''
      const turn = `${task} ${messages.length}`
      if (asked.has(turn)) repeats++
      asked.add(turn)
      await sleep(random(LONGEST_CALL_MS))
      return replyTo(task, messages)
    },
  })

  const handler = createMcpHandler(() => {
    const tools = new McpServer({ name: 'counter', version: '1.0.0' })
    const inputSchema = z.object({ task: z.string(), approved: z.boolean().optional() })
    for (const tool of TOOLS) {
      tools.registerTool(tool, { inputSchema, annotations: { readOnlyHint: tool === 'look' } }, async (input) => {
        // The call may take effect before or after its caller dies.
        await sleep(random(LONGEST_CALL_MS / 2))
        calls.push({ tool, ...input })
        await sleep(random(LONGEST_CALL_MS / 2))
        return { content: [{ type: 'text', text: 'Done' }] }
      })
    }
    return tools
  })
  const server = createServer(getRequestListener((request) => handler.fetch(request), { overrideGlobalObjects: false }))
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    modelUrl: model.baseUrl,
    toolsUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    calls,
    repeatedModelCalls: () => repeats,
    stop() {
      model.close()
      server.close().closeAllConnections()
    },
  }
}

/** It calls each tool, calls again what it is told did not take place, and then answers with its task's name. */
function replyTo(task: string, messages: Message[]): Said {
  const position = messages.findLastIndex(({ role }) => role === 'assistant')
  const wanted =
    messages[position]?.tool_calls
      ?.filter((_, index) => String(messages[position + 1 + index]?.content).includes(TOLD.didNotTakePlace))
      .map((call) => call.function.name) ?? TOOLS
  return wanted.length > 0 ? { calls: wanted.map((tool) => [tool, { task }]) } : { text: task }
}
