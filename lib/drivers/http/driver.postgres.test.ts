import { Webhook } from 'standardwebhooks'
import { expect, test } from 'vitest'
import { MINUTE, SECOND } from '@/lib/base/time'
import { serveEndpoint } from '@/test/endpoint'
import { startJob } from '@/test/remote'
import { createTestStudio } from '@/test/studio'

const name = 'workflow'

async function setUp(answer, more = {}) {
  const t = await createTestStudio()
  const { origin, received } = await serveEndpoint(answer)
  const http = { url: `${origin}/hook?key=query-key`, headers: { 'X-Key': 'workflow-key' } }
  const created = await t.call(t.admin, 'createAgent', { name, scheduledStart: true, http, ...more })
  async function run(input = {}) {
    const id = await startJob(t, name, input)
    await t.advance(SECOND)
    return { id, read: () => t.call(t.admin, 'getRun', { id }), posted: received.at(-1) }
  }
  return { t, received, created, run }
}

function signatureBy(secret, { headers, body }) {
  return new Webhook(secret).sign(headers['webhook-id'], new Date(headers['webhook-timestamp'] * SECOND), body)
}

test('an input is posted signed, its answer is the result, and a start is repeated only on a promise', async () => {
  let lost = 0
  const { t, received, created, run } = await setUp(({ headers }, response) =>
    lost-- > 0 ? response.destroy() : response.end(`Done with ${headers['x-key']} at ${response.req.url}`),
  )
  const first = await run({ topic: 'Ventes d’été' })
  expect(await first.read()).toMatchObject({
    state: 'succeeded',
    result: 'Done with [redacted] at /hook?key=[redacted]',
  })
  expect(JSON.parse(first.posted.body)).toEqual({ topic: 'Ventes d’été' })
  expect(first.posted.headers).toMatchObject({
    'idempotency-key': first.id,
    'webhook-signature': signatureBy(created.secret, first.posted),
  })
  const shown = [
    await t.call(t.admin, 'getAgent', { name }),
    await t.studio.db.agent.findMany(),
    await t.call(t.admin, 'listAudit', {}),
  ]
  expect(JSON.stringify(shown)).not.toMatch(/workflow-key|query-key|whsec_/)

  const { secret } = await t.call(t.admin, 'renewSigningSecret', { name })
  lost = 1
  const unanswered = await run()
  await t.advance(MINUTE)
  expect(unanswered.posted.headers['webhook-signature'].split(' ')).toEqual(
    [secret, created.secret].map((each) => signatureBy(each, unanswered.posted)),
  )
  expect(received).toHaveLength(2)
  expect(await unanswered.read()).toMatchObject({ state: 'running', reason: 'unconfirmed' })

  await t.call(t.admin, 'updateAgent', { name, http: { honoursKey: true } })
  lost = 2
  const repeated = await run()
  await t.advance(MINUTE)
  expect(received.slice(2).map(({ headers }) => headers['idempotency-key'])).toEqual(Array(3).fill(repeated.id))
  expect(await repeated.read()).toMatchObject({ state: 'succeeded' })
})

test('a callback may come before the 202, twice or late, and its usage counts once', async () => {
  const answer = async ({ body, callBack }, response) => {
    if (JSON.parse(body).early) await callBack({ result: { total: 3 } })
    response.writeHead(202).end('Queued')
  }
  const { t, run } = await setUp(answer, { timeoutSeconds: 60, limits: { maxTokensPerDay: 1000 } })
  expect(await (await run({ early: true })).read()).toMatchObject({ state: 'succeeded', result: '{"total":3}' })

  const late = await run()
  await t.advance(2 * MINUTE)
  expect(await late.read()).toMatchObject({ state: 'unknown' })
  const report = { result: 'At last', usage: { tokens: '400', cost: 0.5 } }
  await Promise.all([late.posted.callBack(report), late.posted.callBack(report)])
  await late.posted.callBack({ error: 'Too late', usage: { tokens: 10, cost: 0.1 } })
  expect(await late.read()).toMatchObject({ state: 'succeeded', result: 'At last', tokens: 400, cost: 0.5 })

  const costly = await run()
  await t.restart()
  const stolen = late.posted.headers['studio-callback-url'].replace(late.id, costly.id)
  expect((await fetch(stolen, { method: 'POST', body: '{"result": "No"}' })).status).toBe(404)
  for (const body of [{}, null, [], { output: 'x' }, { status: 'done' }, { usage: { tokens: -1 } }]) {
    expect((await costly.posted.callBack(body)).status).toBe(400)
  }
  expect(await (await costly.posted.callBack({ usage: { tokens: 600 } })).json()).toEqual({
    state: 'running',
    stop: true,
  })
  await costly.posted.callBack({ status: 'cancelled' })
  expect(await costly.read()).toMatchObject({ state: 'cancelled', reason: 'token_budget' })
  await expect(run()).rejects.toMatchObject({ code: 'token_budget' })
})
