import { once } from 'node:events'
import { expect, test } from 'vitest'
import type { Clock } from '@/lib/base/clock'
import { DAY, MINUTE, SECOND } from '@/lib/base/time'
import { sealDefinition } from '@/lib/subjects/agents/builtin-definition'
import { createBuiltinStudio } from '@/test/builtin'
import { serveTools } from '@/test/mcp'
import { held, serveProvider, type Turn } from '@/test/provider'
import { MAX_OUTPUT_TOKENS } from './allowance'
import { dequeueJobs, takeJobs } from './queue'
import { MAX_CRASHES } from './take-up'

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
  'a job whose node falls silent while the clock %s goes on elsewhere, and the old node can do nothing more',
  async (_, stepMs) => {
    const { url, calls } = await serveTools()
    const awake = held<Turn>()
    const echo = { calls: [['echo', {}]] }
    const turns = [echo, awake.promise, { text: 'Done' }]
    const { ai, requests } = await serveProvider('openai-compatible', () => turns.shift())
    const t = await createBuiltinStudio(ai, { mcpServers: { tools: { url } } })
    const { db, secrets } = t.studio
    await db.agent.updateMany({ data: { promptVersion: 1 } })
    const silent = t.switchNode({ clock: withoutTimers(t.studio.clock) })
    const id = await t.start()
    await expect.poll(() => requests).toHaveLength(2)
    const definition = sealDefinition(secrets, { systemPrompt: 'Changed.', mcpServers: { tools: { url } } })
    await db.agent.updateMany({ data: { definition, promptVersion: 2 } })
    t.switchNode()
    await t.stepClock(stepMs)
    await t.advance(MINUTE)

    const run = await t.ended(id)
    expect(run).toMatchObject({ state: 'succeeded', result: 'Done', promptVersion: 1 })
    expect(run.tokens).toBeGreaterThan(MAX_OUTPUT_TOKENS)
    expect(requests[2].body.messages).toEqual(requests[1].body.messages)
    expect((await t.steps(id)).map(({ status }) => status)).toEqual(['succeeded', 'succeeded', 'unknown', 'succeeded'])

    awake.resolve(echo)
    await silent.close()
    expect(await t.read(id)).toEqual(run)
    expect([requests.length, calls.length]).toEqual([3, 1])
  },
)

test('a job that was stored but not begun is done once by the next node, unless it had begun in older data or keeps crashing', async () => {
  const { ai, requests } = await serveProvider('anthropic', [{ text: 'Done' }])
  const t = await createBuiltinStudio(ai)
  const { boss, db } = t.studio
  await t.switchNode().close()
  const [waiting, begun, deadly] = [await t.start(), await t.start(), await t.start()]
  await expect.poll(() => db.builtinJob.count()).toBe(3)
  // One was taken by a node that died at once. The other is not in the queue, as after an upgrade or a restore.
  await dequeueJobs(boss, db, [begun, deadly])
  await db.builtinJob.update({ where: { runId: deadly }, data: { holder: deadly, crashes: MAX_CRASHES - 1 } })
  await db.builtinJob.update({ where: { runId: begun }, data: { abandoned: true, reservedTokens: 500 } })
  expect(await takeJobs(boss, 2)).toMatchObject([{ id: waiting }])

  await t.restart(MINUTE)
  expect(await t.ended(waiting)).toMatchObject({ state: 'succeeded' })
  expect(await t.ended(begun)).toMatchObject({ state: 'failed', reason: 'interrupted', tokens: 500 })
  expect(await t.ended(deadly)).toMatchObject({
    reason: 'interrupted',
    message: expect.stringContaining('crashed 5 times'),
  })
  expect(requests).toHaveLength(1)
})

test('a start that was accepted but never began is interrupted', async () => {
  const { ai, requests } = await serveProvider('anthropic', [])
  const t = await createBuiltinStudio(ai)
  const { of, close } = t.studio.drivers
  t.studio.drivers = {
    close,
    of: (agent) => ({ ...of(agent), prepareStart: () => async () => () => ({ kind: 'accepted', report: {} }) }),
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

test('a shutdown lets a quick call finish and hands the other jobs on, and a person is asked about a call that it cut off', async () => {
  const { url, calls } = await serveTools()
  const closing = held<Turn>()
  const { ai, requests } = await serveProvider('anthropic', ({ body }) => {
    if (JSON.stringify(body).includes('Quick')) return closing.promise
    return body.messages.length === 1 ? { calls: [['hang', { text: 'Hello' }]] } : { text: 'Sent' }
  })
  const t = await createBuiltinStudio(ai, { mcpServers: { tools: { url } } })
  const worker = t.switchNode()
  const [quick, slow] = [await t.start('Quick'), await t.start('Slow')]
  await expect.poll(() => [requests.length, calls.length]).toEqual([2, 1])
  const closed = worker.close()
  closing.resolve({ text: 'Done' })
  await closed
  expect((await t.read(quick)).state).toBe('succeeded')

  // The clock stands still, so the job did not wait for its node to be missed.
  t.switchNode()
  await expect.poll(async () => (await t.read(slow)).requests).toHaveLength(1)
  const [{ id: requestId }] = (await t.read(slow)).requests
  expect(await t.call(t.admin, 'getRunRequest', { id: slow, requestId })).toMatchObject({
    kind: 'question',
    call: { server: 'tools', tool: 'hang', arguments: { text: 'Hello' } },
  })
  await t.call(t.admin, 'answerRequest', { id: slow, requestId, input: 'yes' })
  expect(await t.ended(slow)).toMatchObject({ state: 'succeeded', result: 'Sent' })
  expect(JSON.stringify(requests[2].body.messages)).toContain('confirmed that the call took place')
  expect(await t.steps(slow)).toMatchObject([{}, { tool: 'hang', status: 'unknown' }, { kind: 'model' }])
  expect([calls, await t.studio.db.builtinJob.count()]).toEqual([['hang'], 0])
})
