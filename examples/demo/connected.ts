import { randomUUID } from 'node:crypto'
import { AgentCard, Task, TaskStatusUpdateEvent } from '@a2a-js/sdk'
import {
  AgentEvent,
  type AgentExecutor,
  DefaultRequestHandler,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  ServerCallContext,
} from '@a2a-js/sdk/server'
import { getRequestListener } from '@hono/node-server'
import { Hono } from 'hono'
import { perform } from '@/lib/api/perform'
import { operations } from '@/lib/api/registry'
import type { ApiStudio } from '@/lib/api/studio'
import type { Actor } from '@/lib/base/actor'
import { listen } from '@/lib/server/listen'

/** Counts the words of a message, and asks for a text when it gets none. */
const wordCounter: AgentExecutor = {
  async execute({ userMessage, taskId: id, contextId }, bus) {
    const words = String(userMessage.parts[0]?.content?.value).match(/[\p{L}\p{N}'’-]+/gu) ?? []
    const message = { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text: 'Which text shall I count?' }] }
    const artifacts = [{ artifactId: 'count', parts: [{ text: `Words: ${words.length}` }] }]
    const outcome =
      words.length > 0
        ? { status: { state: 'TASK_STATE_COMPLETED' }, artifacts }
        : { status: { state: 'TASK_STATE_INPUT_REQUIRED', message } }
    bus.publish(AgentEvent.task(Task.fromJSON({ id, contextId, ...outcome })))
  },
  async cancelTask(taskId, bus) {
    const status = { state: 'TASK_STATE_CANCELED' }
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, status })))
  },
}

/** Serves an A2A agent and an HTTP one, which know nothing of Studio, and adds them as an admin would. */
export async function startConnectedAgents(studio: ApiStudio, admin: Actor): Promise<{ close(): Promise<void> }> {
  const listener = await listen('127.0.0.1', 0)
  const origin = `http://127.0.0.1:${listener.port}`
  const card = AgentCard.fromJSON({
    name: 'Word counter',
    description: 'An A2A agent. Start it with no message, and it asks you for one.',
    version: '1.0.0',
    capabilities: {},
    supportedInterfaces: [{ url: `${origin}/a2a`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    skills: [{ id: 'count', name: 'Count words', description: 'Says how many words a text has.' }],
  })
  const rpc = new JsonRpcTransportHandler(new DefaultRequestHandler(card, new InMemoryTaskStore(), wordCounter))
  const app = new Hono()
    .get('/.well-known/agent-card.json', () => Response.json(AgentCard.toJSON(card)))
    .post('/a2a', async ({ req }) =>
      Response.json(await rpc.handle(await req.json(), new ServerCallContext({ requestedVersion: '1.0' }))),
    )
    .post('/echo', async ({ req }) => Response.json({ received: await req.json() }))
  listener.serve(getRequestListener(app.fetch, { overrideGlobalObjects: false }))

  const agents = [
    { name: 'word-counter', displayName: card.name, a2a: { cardUrl: origin } },
    {
      name: 'echo',
      displayName: 'Echo',
      description: 'An HTTP agent that answers with its input.',
      http: { url: `${origin}/echo` },
    },
  ]
  for (const agent of agents) {
    const isStored = await studio.db.agent.count({ where: { workspaceId: admin.workspaceId, slug: agent.name } })
    // The port is a new one at each start. An edit that was made in the demo must not stop it starting.
    const stored = isStored
      ? perform(studio, admin, operations.updateAgent, agent)
      : perform(studio, admin, operations.createAgent, { ...agent, scheduledStart: true })
    await stored.catch((err: unknown) => studio.log.warn({ err }, `The agent ${agent.name} could not be connected`))
  }
  return listener
}
