import { once } from 'node:events'
import { expect, test } from 'vitest'
import type { Clock } from '@/lib/base/clock'
import { DAY, MINUTE, SECOND } from '@/lib/base/time'
import { createBuiltinStudio } from '@/test/builtin'
import { serveTools } from '@/test/mcp'
import { held, serveProvider, type Turn } from '@/test/provider'
import { MAX_OUTPUT_TOKENS } from './allowance'
import { dequeueJobs, takeJobs } from './queue'

const silence: Turn = () => {}

/** A node on this clock never touches its jobs unless it is woken. */
const withoutTimers = (clock: Clock): Clock => ({
  ...clock,
  sleep: async (_, signal) => void (signal.aborted || (await once(signal, 'abort'))),
})

test('a stop ends a model call at once, and charges its input', async () => {
  const { ai, requests } = await serveProvider('anthropic', [silence])
  const t = await createBuiltinStudio(ai)
  const id = await t.start()
  await expect.poll(() => requests).toHaveLength(1)
  await t.advance(SECOND)
  await t.call(t.admin, 'stopRun', { id })

  const run = await t.ended(id)
  expect(run).toMatchObject({ state: 'cancelled', reason: 'stopped' })
  expect(run.tokens).toBeGreaterThan(0)
  expect(await t.steps(id)).toMatchObject([{ status: 'cancelled', inputTokens: run.tokens, outputTokens: 0 }])
})

test('another node sees a job alive for as long as it runs, and can stop it', async () => {
  const { url, calls } = await serveTools()
  const { ai } = await serveProvider('anthropic', [{ calls: [['hang', {}]] }])
  const t = await createBuiltinStudio(ai, { mcpServers: { tools: { url } } })
  const id = await t.start()
  await expect.poll(() => calls).toEqual(['hang'])
  t.switchNode()
  await t.advance(MINUTE)
  expect((await t.read(id)).state).toBe('running')

  await t.call(t.admin, 'stopRun', { id })
  await t.advanceUntil(async () => (await t.read(id)).state !== 'running')
  expect(await t.read(id)).toMatchObject({ state: 'cancelled', reason: 'stopped' })
  expect(await t.steps(id)).toMatchObject([{ kind: 'model' }, { tool: 'hang', status: 'cancelled' }])
})

test.each([
  ['runs on', 0],
  ['goes back', -DAY],
])(
  'a job whose node falls silent while the clock %s is interrupted and charged, and neither replayed nor let on',
  async (_, stepMs) => {
    const { url, calls } = await serveTools()
    const awake = held<Turn>()
    const { ai, requests } = await serveProvider('openai-compatible', () => awake.promise)
    const t = await createBuiltinStudio(ai, { mcpServers: { tools: { url } } })
    const silent = t.switchNode({ clock: withoutTimers(t.studio.clock) })
    const id = await t.start()
    await expect.poll(() => requests).toHaveLength(1)
    t.switchNode()
    await t.stepClock(stepMs)
    await t.advance(MINUTE)

    const run = await t.ended(id)
    expect(run).toMatchObject({ state: 'failed', reason: 'interrupted' })
    expect(run.tokens).toBeGreaterThan(MAX_OUTPUT_TOKENS)

    expect(await t.steps(id)).toMatchObject([{ kind: 'model', status: 'unknown' }])

    awake.resolve({ calls: [['echo', {}]] })
    await silent.close()
    expect(await t.read(id)).toEqual(run)
    expect([requests.length, calls.length]).toEqual([1, 0])
  },
)

test('a job that was stored but not begun is done once by the next node, unless it had begun in older data', async () => {
  const { ai, requests } = await serveProvider('anthropic', [{ text: 'Done' }])
  const t = await createBuiltinStudio(ai)
  const { boss, db } = t.studio
  await t.switchNode().close()
  const [waiting, begun] = [await t.start(), await t.start()]
  await expect.poll(() => db.builtinJob.count()).toBe(2)
  // One was taken by a node that died at once. The other is not in the queue, as after an upgrade or a restore.
  await dequeueJobs(boss, db, [begun])
  await db.builtinJob.update({ where: { runId: begun }, data: { begun: true, reservedTokens: 500 } })
  expect(await takeJobs(boss, 2)).toMatchObject([{ id: waiting }])

  await t.restart(MINUTE)
  expect(await t.ended(waiting)).toMatchObject({ state: 'succeeded' })
  expect(await t.ended(begun)).toMatchObject({ state: 'failed', reason: 'interrupted', tokens: 500 })
  expect(requests).toHaveLength(1)
})

test('a start that was accepted but never began is interrupted', async () => {
  const { ai, requests } = await serveProvider('anthropic', [])
  const t = await createBuiltinStudio(ai)
  const { of, close } = t.studio.drivers
  t.studio.drivers = {
    close,
    of: (agent) => ({ ...of(agent), start: async () => () => ({ kind: 'accepted', report: {} }) }),
  }
  const id = await t.start()
  await t.advance(5 * SECOND)

  expect(await t.ended(id)).toMatchObject({ state: 'failed', reason: 'interrupted' })
  expect(requests).toEqual([])
})

test('a job is stopped at its timeout, and gives up its place', async () => {
  const { ai, requests } = await serveProvider('anthropic', [silence])
  const t = await createBuiltinStudio(ai)
  await t.studio.db.agent.updateMany({ data: { timeoutSeconds: 10 } })
  const id = await t.start()
  await expect.poll(() => requests).toHaveLength(1)
  await t.advance(11 * SECOND)
  expect(await t.ended(id)).toMatchObject({ state: 'timed_out', stillRunning: false })
})

test('a shutdown lets a job finish if it is quick, and interrupts the others', async () => {
  const closing = held<Turn>()
  const { ai, requests } = await serveProvider('anthropic', ({ body }) =>
    JSON.stringify(body).includes('Quick') ? closing.promise : silence,
  )
  const t = await createBuiltinStudio(ai)
  const worker = t.switchNode()
  const [quick, slow] = [await t.start('Quick'), await t.start('Slow')]
  await expect.poll(() => requests).toHaveLength(2)
  const closed = worker.close()
  closing.resolve({ text: 'Done' })
  await closed

  expect((await t.read(quick)).state).toBe('succeeded')
  expect(await t.read(slow)).toMatchObject({ state: 'failed', reason: 'interrupted' })
  expect(await t.studio.db.builtinJob.count()).toBe(0)
})
