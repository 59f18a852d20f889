import { setTimeout as sleep } from 'node:timers/promises'
import { range } from 'es-toolkit'
import pg from 'pg'
import { HOUR, MINUTE, SECOND } from '@/lib/base/time'
import { isWeekday } from '@/lib/cron/month-days'
import { zoneNames } from '@/lib/cron/zone'
import { buildRegistration } from '@/lib/kit/registration'
import { createStudioClient } from '@/lib/kit/studio-client'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { type Keys, startStudioProcess } from '@/test/process'
import { createRest, type Rest } from '@/test/rest'
import { act, createKey, signIn } from './browser'
import type { Contender, Load } from './contender'
import { type DatabaseKind, install } from './installation'
import { MEANWHILE } from './meanwhile'

const EXPRESSIONS = ['* * * * *', '0-59 0-23 * * *', '*/1 * * * MON-SUN', '* * 1-31 * *', '0-29,30-59 * * JAN-DEC *']
const MINUTELY = { every: '1m', startsAt: '2020-01-01T00:00:00Z' }
/** A schedule that is moved has no slots on a weekend, so these keep to UTC and are left out from Friday evening on. */
const MOVED = [
  { cron: '* * * * *', onDayOff: 'before', timezone: 'UTC' },
  { ...MINUTELY, onDayOff: 'after', timezone: 'UTC' },
]
const isWorkingTime = [0, 3 * HOUR].every((ahead) => isWeekday(Date.now() + ahead))
/** Each is due every minute. */
const TIMINGS = [...EXPRESSIONS.map((cron) => ({ cron })), MINUTELY, ...(isWorkingTime ? MOVED : [])]
/** In a mixed load, one schedule in this many runs once, and is made anew before each round. */
const ONCE_IN = 20
const MOST_PER_WORKSPACE = 10_000
// The guards stay on, with room for every schedule of an agent.
export const ROOMY = { STUDIO_MAX_CONCURRENT_TASKS: '1000', STUDIO_API_RATE_PER_MINUTE: '1000000' }

/** Registers the agents and creates the schedules, as any user could. */
export async function arm(
  url: string,
  keys: Keys,
  { size, agents, standInUrl, mixed, terms }: Load,
  cron?: string,
): Promise<void> {
  const rest = createRest(url, keys.apiKey)
  const zones = zoneNames()
  const repeats = (index: number): boolean => !mixed || index % ONCE_IN !== 0
  const termsOf = (index: number): object => ({
    name: `schedule-${index}`,
    timezone: mixed ? zones[index % zones.length] : 'UTC',
    ...(cron ? { cron } : TIMINGS[mixed ? index % TIMINGS.length : 0]),
    input: { index },
    ...terms,
  })

  // Nothing may fire while the schedules are still being made.
  await rest('POST /api/workspace/freeze', {})
  const definitions = range(agents).map((index) => ({
    slug: `agent-${index}`,
    scheduledStart: true,
    run: async () => {},
  }))
  const client = createStudioClient({ apiUrl: url, workspace: keys.workspace, apiKey: keys.agentKey }, () => new Date())
  const identity = { workspace: keys.workspace, serverId: 'stand-in', url: standInUrl, apiKey: 'stand-in' }
  await client.register(buildRegistration(identity, definitions))

  const entries = range(agents).map((agent) => ({
    name: `agent-${agent}`,
    schedules: range(agent, size, agents).filter(repeats).map(termsOf),
  }))
  await rest('POST /api/config', { yaml: JSON.stringify({ agents: entries }) })
  await rest('POST /api/workspace/unfreeze', {})
}

/** Replaces the schedules that run once, which `arm` left out, with new ones for this slot. */
async function armOnce(rest: Rest, { size, agents }: Pick<Load, 'size' | 'agents'>, slot: number): Promise<void> {
  const find = async (search: string): Promise<ScheduleView[]> =>
    (await rest<'listSchedules'>(`GET /api/schedules?search=${search}`)).items
  for (let spent = await find('once-'); spent.length > 0; spent = await find('once-')) {
    for (const { id } of spent) await rest(`DELETE /api/schedules/${id}`)
  }
  const [other] = await find('schedule-')
  for (const index of range(0, size, ONCE_IN)) {
    const terms = { name: `once-${index}`, at: new Date(slot).toISOString(), input: { index } }
    await rest('POST /api/schedules', { ...terms, agent: `agent-${index % agents}`, missionId: other?.missionId })
  }
}

/** A large load is that of several workspaces. Returns their API keys. */
async function armAll(url: string, keys: Keys, load: Load, cron?: string): Promise<string[]> {
  const count = Math.ceil(load.size / MOST_PER_WORKSPACE)
  const share = { ...load, size: load.size / count, agents: load.agents / count }
  await arm(url, keys, share, cron)
  const apiKeys = [keys.apiKey]
  if (count === 1) return apiKeys
  const cookie = await signIn(url)
  for (const workspace of range(1, count).map((index) => `team-${index}`)) {
    await act(`${url}/sign-in`, cookie, 'accountStep', 'createWorkspace', { name: workspace })
    const apiKey = await createKey(url, cookie, workspace, 'api')
    apiKeys.push(apiKey)
    await arm(url, { workspace, apiKey, agentKey: await createKey(url, cookie, workspace, 'agent') }, share, cron)
  }
  // A large burst is planned well ahead, so wait until the slots that fell due during set-up have passed.
  await sleep(MINUTE)
  return apiKeys
}

export function studioOn(kind: DatabaseKind, cron?: string): Contender {
  return {
    name: `studio-${kind}`,
    durablePeer: false,
    periodMs: MINUTE,
    warmUpMs: 10 * SECOND,
    async start(load) {
      const { place, keys, remove } = await install(
        kind,
        ROOMY,
        load.history ? { schedules: 1000, runs: load.history } : undefined,
      )
      const studio = await startStudioProcess(place)
      async function stop(): Promise<void> {
        await studio.stop()
        await remove()
      }
      const apiKeys = await armAll(studio.url, keys, load, cron).catch(async (error: unknown) => {
        await stop()
        throw error
      })
      const share = { size: load.size / apiKeys.length, agents: load.agents / apiKeys.length }
      const { databaseUrl } = place
      return {
        pid: studio.child.pid ?? 0,
        stop,
        queueBytes: databaseUrl ? () => queueBytes(databaseUrl) : undefined,
        prepare: load.mixed
          ? (slot) => Promise.all(apiKeys.map((key) => armOnce(createRest(studio.url, key), share, slot)))
          : undefined,
        use: load.meanwhile && (await MEANWHILE[load.meanwhile](studio.url, keys)),
      }
    },
  }
}

async function queueBytes(databaseUrl: string): Promise<number> {
  const client = new pg.Client(databaseUrl)
  await client.connect()
  const { rows } = await client
    .query(`SELECT sum(pg_total_relation_size(oid))::int AS bytes FROM pg_class
      WHERE relnamespace = 'pgboss'::regnamespace AND relkind = 'r'`)
    .finally(() => client.end())
  return rows[0].bytes
}
