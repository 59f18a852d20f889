import { getRequestListener } from '@hono/node-server'
import { v7 as newId } from 'uuid'
import { onTestFinished, vi } from 'vitest'
import { createApi } from '@/lib/api/app'
import type { Operation } from '@/lib/api/operation'
import { perform } from '@/lib/api/perform'
import { type InputOf, type OperationName, type OutputOf, operations } from '@/lib/api/registry'
import type { ApiStudio } from '@/lib/api/studio'
import type { Actor, Role } from '@/lib/base/actor'
import type { Drivers } from '@/lib/context/driver'
import type { PeriodicTask } from '@/lib/context/periodic-task'
import type { Prisma } from '@/lib/db/client'
import type { Database } from '@/lib/db/database'
import { type Assembly, assembleStudio, type Background } from '@/lib/server/assemble'
import { createDrivers, type DriverStudio } from '@/lib/server/drivers'
import { listen } from '@/lib/server/listen'
import { createLog } from '@/lib/settings/log'
import { readSettings, type Settings } from '@/lib/settings/settings'
import { authenticateApiKey } from '@/lib/subjects/auth/keys'
import { initialise } from '@/lib/subjects/people/setup'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { notificationTasks } from '@/lib/workflows/notifications/periodic-tasks'
import { openTestDatabase, TEST_SECRET } from './database'
import { createScriptedAgent, type ScriptedAgent, scriptedDriver } from './scripted-agent'
import { createVirtualTime, type VirtualTime } from './virtual-time'

/** A Monday, half-way between two whole minutes. */
export const TEST_START = new Date('2027-03-01T08:00:30Z')
export const TEST_PASSWORD = 'a long test password'

/** Hashing is slow on purpose, so the founders of all test workspaces share one real hash. */
let testPasswordHash: string | undefined

export interface TestStudio extends Omit<VirtualTime, 'watch' | 'attachQueue'> {
  readonly studio: ApiStudio
  readonly engine: Background
  database: Database
  origin: string
  admin: Actor
  apiKey: string
  agentKey: string
  call<Name extends OperationName>(actor: Actor, name: Name, input: InputOf<Name>): Promise<OutputOf<Name>>
  addMember(role: Role, beside?: Actor): Promise<Actor>
  addWorkspace(slug: string): Promise<Actor>
  addAgent(slug: string, columns?: Partial<Prisma.AgentUncheckedCreateInput>): Promise<ScriptedAgent>
  /** Every minute, in a new mission of its creator's, unless the terms say otherwise. */
  addSchedule(agent: { slug: string }, terms?: Partial<InputOf<'createSchedule'>>, by?: Actor): Promise<ScheduleView>
  /** Stops the engine without waiting for answers, and starts another once this much time has passed. */
  restart(downMs?: number): Promise<void>
  close(): Promise<void>
}

export interface TestStudioOptions {
  start?: Date
  settings?: Partial<Settings>
  /** In place of a fresh one. It is closed with the rest. */
  database?: Database
}

/** A real database, engine and API, on a manual clock. It closes with the running test. */
export async function createTestStudio(options: TestStudioOptions = {}): Promise<TestStudio> {
  const test = await openTestStudio(options)
  onTestFinished(test.close)
  return test
}

export async function openTestStudio(options: TestStudioOptions): Promise<TestStudio> {
  const { start = TEST_START, settings: chosen, database = await openTestDatabase() } = options
  const { db } = database
  const { watch, attachQueue, ...time } = createVirtualTime(database, start)
  const listener = await listen('127.0.0.1', 0)
  const env = { STUDIO_SECRET: TEST_SECRET, STUDIO_LOG_LEVEL: process.env.STUDIO_LOG_LEVEL ?? 'silent' }
  const settings = { ...readSettings({ ...env, PORT: String(listener.port) }), ...chosen }
  const scripted = new Map<string, ScriptedAgent>()

  function makeDrivers(getStudio: () => DriverStudio): Drivers {
    const real = createDrivers(getStudio)
    return {
      ...real,
      of(stored) {
        const agent = scripted.get(stored.id)
        return agent ? scriptedDriver(agent, stored, time.clock) : watch(real.of(stored))
      },
    }
  }

  // Time must stand still while mail and webhooks are on their way, or these tasks would miss their later rounds.
  const wrapTask = (task: PeriodicTask): PeriodicTask => (notificationTasks.includes(task) ? watch(task) : task)
  const assemble = (): Promise<Assembly> =>
    assembleStudio({ database, settings, log: createLog(settings), clock: time.clock, makeDrivers, wrapTask })
  let node = await assemble()
  let api = createApi(node.studio, node.engine)
  listener.serve(getRequestListener((request, env) => api.fetch(request, env), { overrideGlobalObjects: false }))
  await attachQueue()

  async function found(slug: string): Promise<{ admin: Actor; apiKey: string; agentKey: string }> {
    const email = slug === 'acme' ? 'admin@example.com' : `admin@${slug}.example.com`
    const { password } = await node.studio.auth.$context
    testPasswordHash ??= await password.hash(TEST_PASSWORD)
    vi.spyOn(password, 'hash').mockResolvedValueOnce(testPasswordHash)
    const { apiKey, agentKey } = await initialise(node.studio, { email, password: TEST_PASSWORD, workspace: slug })
    return { apiKey, agentKey, admin: (await authenticateApiKey(node.studio, apiKey))?.actor as Actor }
  }

  async function stop(): Promise<void> {
    await node.engine.stop(0)
    await node.close()
  }

  let missionCount = 0
  const founded = await found('acme')
  const { admin } = founded
  const call: TestStudio['call'] = (actor, name, input) =>
    perform(node.studio, actor, operations[name] as Operation, input) as never
  await node.engine.start()

  return {
    ...time,
    ...founded,
    get studio() {
      return node.studio
    },
    get engine() {
      return node.engine
    },
    database,
    origin: `http://127.0.0.1:${listener.port}`,
    call,
    addWorkspace: async (slug) => (await found(slug)).admin,
    async addMember(role, beside = admin) {
      const id = newId()
      const name = `${role} ${await db.user.count()}`
      const createdAt = time.clock.now()
      await db.user.create({
        data: { id, name, email: `${name.replace(' ', '')}@example.com`, createdAt, updatedAt: createdAt },
      })
      await db.member.create({ data: { workspaceId: beside.workspaceId, userId: id, role, createdAt } })
      return { ...beside, userId: id, name, role }
    },
    async addAgent(slug, columns) {
      const createdAt = time.clock.now()
      const capable = { schedulable: true, startable: true, syncAction: 'job.sync', canStop: true }
      const named = { workspaceId: admin.workspaceId, slug, displayName: slug, kind: 'remote' as const }
      const { id } = await db.agent.create({
        data: { ...named, ...capable, createdAt, capabilityChangedAt: createdAt, ...columns },
      })
      const agent = createScriptedAgent(id, slug)
      scripted.set(id, agent)
      return agent
    },
    async addSchedule({ slug }, terms, by = admin) {
      const missionId = terms?.missionId ?? (await call(by, 'createMission', { name: `Reports ${++missionCount}` })).id
      return call(by, 'createSchedule', {
        agent: slug,
        name: 'Digest',
        cron: '* * * * *',
        timezone: 'UTC',
        missionId,
        ...terms,
      })
    },
    async restart(downMs = 0) {
      await stop()
      await time.jump(downMs)
      node = await assemble()
      api = createApi(node.studio, node.engine)
      await node.engine.start()
      await time.settle()
    },
    async close() {
      await stop()
      await listener.close()
      await database.close()
    },
  }
}
