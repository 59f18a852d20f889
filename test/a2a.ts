import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk'
import { legacyAgentCardRouter } from '@a2a-js/sdk/compat/v0_3/server/express'
import { AgentEvent, type AgentExecutor, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server'
import { agentCardHandler, jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express'
import express from 'express'

export interface A2aAgent {
  origin: string
  /** The calls other than for its card. */
  calls: { method: string; headers: IncomingHttpHeaders }[]
  /** The first text of each message. */
  heard: string[]
  cancelled: string[]
  /** Set it to change the card's address, or to have the next calls' answers lost. */
  faults: { url?: string; lostAnswers: number }
  close(): void
}

/**
 * The SDK's own server, speaking one version alone. It answers "hello" directly, asks a question after "ask", works on
 * "wait" until it is cancelled, fails on "fail", and otherwise makes an artifact.
 */
export async function startA2aAgent(version: '1.0' | '0.3', binding = 'JSONRPC'): Promise<A2aAgent> {
  const app = express()
  const server = createServer(app)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const close = (): void => server.close().closeAllConnections()
  const agent: A2aAgent = { origin, calls: [], heard: [], cancelled: [], faults: { lostAnswers: 0 }, close }
  const card = (): AgentCard =>
    AgentCard.fromJSON({
      name: 'Forecaster',
      description: 'Tells the weather.',
      version: '1',
      capabilities: {},
      supportedInterfaces: [
        { url: agent.faults.url ?? `${origin}/a2a`, protocolBinding: binding, protocolVersion: version },
      ],
      defaultInputModes: ['text/plain'],
      skills: [
        { id: 'forecast', name: 'Daily forecast', description: 'For one city.', examples: ['Weather in Lyon?'] },
      ],
    })
  const requestHandler = new DefaultRequestHandler(card(), new InMemoryTaskStore(), executorOf(agent))
  const options = {
    requestHandler,
    userBuilder: UserBuilder.noAuthentication,
    legacyCompat: { enabled: version === '0.3' },
  }
  const serveCard = version === '0.3' ? legacyAgentCardRouter : agentCardHandler
  app.use(
    '/.well-known/agent-card.json',
    (request: { headers: IncomingHttpHeaders }, _: unknown, next: () => void) => {
      // A server from before version 1.0 knows nothing of this header.
      if (version === '0.3') delete request.headers['a2a-version']
      next()
    },
    serveCard({ agentCardProvider: async () => card() }),
  )
  app.use(
    '/a2a',
    express.json(),
    (request: ParsedRequest, response: { end(): void; destroy(): void }, next: () => void) => {
      agent.calls.push({ method: request.body?.method ?? request.url, headers: request.headers })
      if (agent.faults.lostAnswers-- > 0) response.end = () => response.destroy()
      next()
    },
    (binding === 'JSONRPC' ? jsonRpcHandler : restHandler)(options),
  )
  return agent
}

interface ParsedRequest {
  url: string
  headers: IncomingHttpHeaders
  body?: { method?: string }
}

function executorOf({ heard, cancelled }: A2aAgent): AgentExecutor {
  const waiting = new Map<string, () => void>()
  return {
    async execute({ userMessage, taskId, contextId, task }, bus) {
      const text = String(userMessage.parts[0]?.content?.value)
      heard.push(text)
      const say = (words: string) => ({
        messageId: randomUUID(),
        contextId,
        role: 'ROLE_AGENT',
        parts: [{ text: words }],
      })
      const become = (state: string, words?: string): void => {
        const status = { state: `TASK_STATE_${state}`, message: words && say(words) }
        bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })))
      }
      if (text === 'hello') return bus.publish(AgentEvent.message(Message.fromJSON(say('Hello to you.'))))
      bus.publish(
        AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } })),
      )
      if (text === 'ask') return become('INPUT_REQUIRED', 'Which city?')
      if (text === 'fail') return become('FAILED', 'No data today.')
      if (text === 'wait') {
        await new Promise<void>((resolve) => waiting.set(taskId, resolve))
        return become('CANCELED')
      }
      const artifact = { artifactId: 'forecast', parts: [{ text: 'Sunny in ' }, { text }] }
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact })))
      become('COMPLETED')
    },
    async cancelTask(taskId) {
      cancelled.push(taskId)
      waiting.get(taskId)?.()
    },
  }
}
