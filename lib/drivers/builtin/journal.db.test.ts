import type { ServerResponse } from 'node:http'
import { expect, test } from 'vitest'
import { DAY, later } from '@/lib/base/time'
import { deleteOldRuns } from '@/lib/workflows/operations/retention-sql'
import { createBuiltinStudio } from '@/test/builtin'
import { serveTools } from '@/test/mcp'
import { held, PROVIDER_KEY, serveProvider } from '@/test/provider'
import { nextStep } from './conversation'

const event = (delta: object, finish_reason?: string) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`

test('a run shows a redacted draft and trace, and keeps its sealed conversation until it ends', async () => {
  const { url } = await serveTools()
  const stream = held<ServerResponse>()
  const { ai } = await serveProvider('openai-compatible', [
    { calls: [['echo', { text: PROVIDER_KEY }]] },
    (response) => stream.resolve(response.writeHead(200, { 'content-type': 'text/event-stream' })),
  ])
  const t = await createBuiltinStudio(ai, { mcpServers: { tools: { url } } })
  const { db, secrets } = t.studio
  await db.agent.updateMany({ data: { promptVersion: 3 } })
  const id = await t.start()
  const response = await stream.promise

  response.write(event({ content: `[NOTHING_NEW]\nThe key is ${PROVIDER_KEY.slice(0, -1)}` }))
  await t.advanceUntil(async () => (await t.read(id)).draft !== null)
  expect(await t.read(id)).toMatchObject({ draft: 'The key is', result: null })

  const stored = await db.conversationEntry.findMany({ orderBy: { position: 'asc' } })
  const conversation = stored.map(({ sealed }) => JSON.parse(secrets.open(sealed)))
  expect(JSON.stringify(stored)).not.toContain(PROVIDER_KEY)
  expect(conversation).toMatchObject([
    { kind: 'prompt' },
    { kind: 'reply' },
    { kind: 'call' },
    { kind: 'answer', text: expect.stringMatching(/^\[redacted:\w+\]$/) },
  ])
  expect(nextStep(conversation)).toEqual({ kind: 'model' })

  response.end(`${event({ content: PROVIDER_KEY.slice(-1) }, 'stop')}data: [DONE]\n\n`)
  expect(await t.ended(id)).toMatchObject({
    state: 'succeeded',
    result: 'The key is [redacted]',
    draft: null,
    nothingNew: true,
    promptVersion: 3,
    model: 'default-model',
    cases: [],
  })
  const first = await t.call(t.admin, 'listRunSteps', { id, limit: 2 })
  expect(first.items).toMatchObject([
    { number: 1, kind: 'model', status: 'succeeded', inputTokens: 100, cachedInputTokens: 0, outputTokens: 10 },
    { number: 2, tool: 'echo', arguments: '{"text":"[redacted]"}', answer: '[redacted]', durationMs: 0 },
  ])
  const second = await t.call(t.admin, 'listRunSteps', { id, cursor: first.nextCursor })
  expect(second).toMatchObject({ items: [{ number: 3, status: 'succeeded' }], nextCursor: null })
  expect(second.items[0].durationMs).toBeGreaterThan(0)
  await expect.poll(() => db.conversationEntry.count()).toBe(0)

  await deleteOldRuns(db, later(t.clock.now(), DAY), 10)
  expect(await db.runStep.count()).toBe(0)
})

test("a run whose tools all failed fails with the tool's error, and each request is a step", async () => {
  const { url } = await serveTools()
  const { ai } = await serveProvider('anthropic', [{ status: 503 }, { calls: [['refuse', {}]] }, { text: 'Sorry.' }])
  const t = await createBuiltinStudio(ai, { mcpServers: { tools: { url } } })
  const id = await t.start()
  await t.advanceUntil(async () => (await t.read(id)).finishedAt !== null)

  expect(await t.read(id)).toMatchObject({
    state: 'failed',
    message: expect.stringContaining('The ticket is closed'),
    result: 'Sorry.',
    tokens: 220,
  })
  expect(await t.steps(id)).toMatchObject([
    { kind: 'model', status: 'failed', answer: expect.stringContaining('503'), inputTokens: 0 },
    { kind: 'model', status: 'succeeded' },
    { kind: 'tool', status: 'failed' },
    { kind: 'model', status: 'succeeded' },
  ])
})
