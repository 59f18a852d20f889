import { expect, onTestFinished } from 'vitest'
import { SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { type BuiltinWorker, createBuiltinWorker } from '@/lib/drivers/builtin/worker'
import { createDrivers, type DriverStudio } from '@/lib/server/drivers'
import type { AiSettings } from '@/lib/settings/settings'
import { type Definition, sealDefinition } from '@/lib/subjects/agents/builtin-definition'
import type { Limits } from '@/lib/subjects/agents/limits'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import type { RunStepView } from '@/lib/subjects/runs/trace'
import { createTestStudio, type TestStudio } from './studio'

export interface BuiltinStudio extends TestStudio {
  start(taskPrompt?: string): Promise<string>
  read(runId: string): Promise<RunDetail>
  steps(runId: string): Promise<RunStepView[]>
  /** Waits for the run's end with the clock standing still. */
  ended(runId: string): Promise<RunDetail>
  run(taskPrompt?: string): Promise<RunDetail>
  /** Moves the clock a second at a time until the condition holds. */
  advanceUntil(condition: () => boolean | Promise<boolean>): Promise<void>
  tokensToday(): Promise<number | null>
  /**
   * From now on the engine calls the drivers of another node, which wake that node's worker. Jobs under way stay where
   * they are.
   */
  switchNode(differences?: Partial<Studio>): BuiltinWorker
}

/** A test Studio with one built-in agent, `digest`. */
export async function createBuiltinStudio(
  ai: AiSettings | undefined,
  definition: Partial<Definition> = {},
  limits: Partial<Limits> = {},
): Promise<BuiltinStudio> {
  const t = await createTestStudio({ settings: { ai } })
  const { db, clock, secrets } = t.studio
  await db.agent.create({
    data: {
      ...limits,
      workspaceId: t.admin.workspaceId,
      slug: 'digest',
      displayName: 'digest',
      kind: 'builtin',
      declared: true,
      schedulable: true,
      startable: true,
      createdAt: clock.now(),
      capabilityChangedAt: clock.now(),
      definition: sealDefinition(secrets, { systemPrompt: 'You write digests.', ...definition }),
    },
  })

  const read = (id: string): Promise<RunDetail> => t.call(t.admin, 'getRun', { id })

  async function start(taskPrompt = 'Sum up the week.'): Promise<string> {
    return (await t.call(t.admin, 'executeAgent', { name: 'digest', input: { taskPrompt } })).runId
  }

  async function ended(id: string): Promise<RunDetail> {
    await expect.poll(() => t.studio.db.run.count({ where: { id, open: true } })).toBe(0)
    return read(id)
  }

  return Object.assign(t, {
    start,
    read,
    steps: async (id: string) => (await t.call(t.admin, 'listRunSteps', { id })).items,
    ended,
    run: async (taskPrompt?: string) => ended(await start(taskPrompt)),
    async advanceUntil(condition: () => boolean | Promise<boolean>) {
      const holds = async (): Promise<boolean> => (await condition()) || t.advance(SECOND).then(() => false)
      await expect.poll(holds, { interval: 10 }).toBe(true)
    },
    tokensToday: async () => (await t.call(t.admin, 'getAgent', { name: 'digest' })).usage.tokensToday,
    switchNode(differences?: Partial<Studio>) {
      const studio = { ...t.studio, ...differences, wakeBuiltinWorker: () => worker.wake() }
      const worker = createBuiltinWorker(studio)
      t.studio.drivers = createDrivers(() => studio as DriverStudio)
      onTestFinished(worker.close)
      worker.start()
      return worker
    },
  })
}
