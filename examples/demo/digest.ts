import { getRequestListener } from '@hono/node-server'
import { Hono } from 'hono'
import { perform } from '@/lib/api/perform'
import { operations } from '@/lib/api/registry'
import type { ApiStudio } from '@/lib/api/studio'
import type { Actor } from '@/lib/base/actor'
import { listen } from '@/lib/server/listen'
import { ticketsServer } from '../tickets-server'
import { STAND_IN_MODEL, standInModel } from './stand-in-model'

const PROVIDER = 'Stand-in (not an AI)'
const TOOL_SERVER = 'example-tickets'
const AGENT = 'ticket-digest'
/** Made up, like its answers, so that the Usage page has amounts to show. Nothing is billed. */
const PRICES = { [STAND_IN_MODEL]: { input: 3, output: 15 } }

export interface DigestDemo {
  /** Null if its schedule has been deleted. */
  scheduleId: string | null
  close(): Promise<void>
}

/** Serves the stand-in model and the example tickets, and has a built-in agent write a digest with them at once. */
export async function startDigestDemo(studio: ApiStudio, admin: Actor, timezone: string): Promise<DigestDemo> {
  const listener = await listen('127.0.0.1', 0)
  const app = new Hono().route('/v1', standInModel).all('/mcp', (c) => ticketsServer.fetch(c.req.raw))
  listener.serve(getRequestListener(app.fetch, { overrideGlobalObjects: false }))
  await connect(studio, admin, `http://127.0.0.1:${listener.port}`)

  const { workspaceId } = admin
  if ((await studio.db.agent.count({ where: { workspaceId, slug: AGENT } })) === 0) {
    await createDigest(studio, admin, timezone)
  }
  const schedule = await studio.db.schedule.findFirst({
    where: { workspaceId, agent: { slug: AGENT }, deletedAt: null },
  })
  if (schedule) {
    // Whoever tried the demo last may have disabled the agent or frozen the workspace, which must not stop it starting.
    await perform(studio, admin, operations.triggerSchedule, { id: schedule.id }).catch((err: unknown) =>
      studio.log.warn({ err }, 'The digest could not be started'),
    )
  }
  return { scheduleId: schedule?.id ?? null, close: listener.close }
}

/** The port is a new one at each start, so a provider or tool server that is stored already is pointed at it. */
async function connect(studio: ApiStudio, admin: Actor, origin: string): Promise<void> {
  const { workspaceId } = admin
  const [baseUrl, url] = [`${origin}/v1`, `${origin}/mcp`]
  const provider = await studio.db.provider.findFirst({ where: { workspaceId, name: PROVIDER } })
  if (provider) await perform(studio, admin, operations.updateProvider, { id: provider.id, baseUrl })
  else
    await perform(studio, admin, operations.createProvider, {
      name: PROVIDER,
      kind: 'openai-compatible',
      baseUrl,
      prices: PRICES,
    })

  const server = await studio.db.toolServer.findFirst({ where: { workspaceId, name: TOOL_SERVER } })
  if (server) await perform(studio, admin, operations.updateToolServer, { id: server.id, url })
  else await perform(studio, admin, operations.createToolServer, { name: TOOL_SERVER, url })
}

async function createDigest(studio: ApiStudio, admin: Actor, timezone: string): Promise<void> {
  await perform(studio, admin, operations.createAgent, {
    name: AGENT,
    description: 'Summarises made-up tickets. Its model is a stand-in: a fixed script, and not an AI.',
    systemPrompt: 'You write a short digest for a support team: the totals, a table of tickets, then what is urgent.',
    provider: PROVIDER,
    model: STAND_IN_MODEL,
    toolServers: [TOOL_SERVER],
  })
  const mission = await perform(studio, admin, operations.createMission, { name: 'Support' })
  await perform(studio, admin, operations.createSchedule, {
    agent: AGENT,
    missionId: mission.id,
    name: 'Ticket digest (stand-in model)',
    cron: '0 8 * * MON-FRI',
    timezone,
    input: { taskPrompt: 'Summarise the support tickets that were opened on {{studio.yesterday}}.' },
  })
}
