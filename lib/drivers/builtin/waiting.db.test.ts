import { createMcpHandler } from '@modelcontextprotocol/server'
import { expect, test } from 'vitest'
import { DAY, MINUTE, SECOND } from '@/lib/base/time'
import { createBuiltinStudio } from '@/test/builtin'
import { serveMcp, serveTools } from '@/test/mcp'
import { createToolServer } from '@/test/mcp-tools'
import { serveProvider } from '@/test/provider'
import { BUILTIN_QUEUE } from './queue'

const HOLD_ECHO = { approvalMode: 'selective', approvalRequired: ['echo'] }

async function requestsOf(t, id: string, count: number) {
  await expect.poll(async () => (await t.read(id)).requests).toHaveLength(count)
  return (await t.read(id)).requests
}

test('held calls wait for days through a restart while the others run, and then only what was approved runs', async () => {
  const calls = []
  const tools = createMcpHandler(() => createToolServer((name) => calls.push(name)))
  let refusals: number | undefined
  const { url } = await serveMcp(async (request) =>
    refusals === undefined ? tools.fetch(request) : new Response(String(refusals++), { status: 500 }),
  )
  const echo = (text: string) => ['echo', { text }]
  const { ai, requests } = await serveProvider('anthropic', [
    { text: 'I will write to both.', calls: [echo('Ann'), ['refuse', {}], echo('Bob')] },
    { calls: [['ask_person', { question: 'Who else?', choices: ['Cy', 'Nobody'] }]] },
    { text: '[TASK_DONE]\nWritten' },
  ])
  const t = await createBuiltinStudio(ai, { mcpServers: { tools: { url } }, askQuestions: true })
  const { db, boss } = t.studio
  await db.agent.updateMany({ data: { ...HOLD_ECHO, timeoutSeconds: 60 } })
  const id = await t.start()
  const [ann, bob] = await requestsOf(t, id, 2)
  expect(await t.call(t.admin, 'getRunRequest', { id, requestId: ann.id })).toMatchObject({
    kind: 'tool',
    tool: 'echo',
    arguments: { text: 'Ann' },
    context: 'I will write to both.',
  })

  await t.restart(3 * DAY)
  expect(await t.read(id)).toMatchObject({ state: 'running', reason: 'awaiting' })
  expect(await db.builtinJob.findMany()).toMatchObject([{ waiting: true, holder: null, reservedTokens: 0 }])
  expect(await boss.findJobs(BUILTIN_QUEUE)).toEqual([])
  expect(calls).toEqual(['refuse'])

  // The verdicts outlast both the rule that asked for them and an outage of the server.
  await db.agent.updateMany({ data: { approvalMode: 'none' } })
  refusals = 0
  await t.call(t.admin, 'answerRequest', { id, requestId: ann.id, approve: true, input: { text: 'Anne' } })
  await t.call(t.admin, 'answerRequest', { id, requestId: bob.id, approve: false, note: 'Bob has left.' })
  await expect.poll(() => refusals).toBeGreaterThan(0)
  await t.advance(SECOND)
  refusals = undefined
  await t.advanceUntil(() => requests.length === 2)
  const [question] = await requestsOf(t, id, 1)
  expect(requests[1].body.messages.at(-1).content).toMatchObject([
    { content: expect.stringMatching(/replaced yours: {"text":"Anne"}\n\nAnne$/) },
    { content: 'The ticket is closed' },
    { content: expect.stringMatching(/Bob has left\..*rejected/s), is_error: true },
  ])

  await t.call(t.admin, 'answerRequest', { id, requestId: question.id, input: 'nobody' })
  expect(await t.ended(id)).toMatchObject({ state: 'succeeded', result: 'Written' })
  expect(requests[2].body.messages.at(-1).content).toMatchObject([{ content: 'The person answered: Nobody' }])
  expect(calls).toEqual(['refuse', 'echo'])
  await expect.poll(() => db.runRequest.count({ where: { delivery: 'delivered' } })).toBe(3)
})

test('a waiting run holds no place and can be stopped, and a call that expires is never made', async () => {
  const { url, calls } = await serveTools()
  const { ai } = await serveProvider('openai-compatible', ({ body }) =>
    body.messages.length === 2 ? { calls: [['echo', {}]] } : { text: 'I could not send it.' },
  )
  const t = await createBuiltinStudio(ai, { mcpServers: { tools: { url } } }, { maxConcurrentTasks: 1 })
  const { db } = t.studio
  await db.agent.updateMany({ data: { ...HOLD_ECHO, approvalExpirySeconds: 60 } })
  const stopped = await t.start()
  await requestsOf(t, stopped, 1)
  const expired = await t.start()
  await requestsOf(t, expired, 1)

  await t.call(t.admin, 'stopRun', { id: stopped })
  expect(await t.ended(stopped)).toMatchObject({ state: 'cancelled', reason: 'stopped', requests: [] })
  await t.advance(MINUTE)
  expect(await t.ended(expired)).toMatchObject({
    state: 'cancelled',
    reason: 'call_expired',
    result: 'I could not send it.',
  })

  await db.agent.updateMany({ data: { approvalRequired: ['renamed'] } })
  expect(await t.run()).toMatchObject({ state: 'failed', message: expect.stringContaining('renamed'), tokens: null })
  expect([calls, await db.builtinJob.count()]).toEqual([[], 0])
})
