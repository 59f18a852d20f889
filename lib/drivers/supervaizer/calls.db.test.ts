import { queryObjects } from 'node:v8'
import { createRemoteJWKSet, jwtVerify } from 'jose'
import { expect, test } from 'vitest'
import { MINUTE, SECOND } from '@/lib/base/time'
import { ANSWER_TIMEOUT_MS } from '@/lib/engine/timing'
import captured from '@/lib/protocol/fixtures/answers.json'
import { freePort } from '@/test/ports'
import { callAsAgent, connectAgents, quickAgent, serveRawAgents, startJob } from '@/test/remote'
import { createTestStudio } from '@/test/studio'

const PRIVATE = 'Not for Studio to show'

const runOf = (t, id) => t.call(t.admin, 'getRun', { id })
const send = (body) => (response) => response.end(JSON.stringify(body))
const http = (status, headers?) => (response) => response.writeHead(status, headers).end(PRIVATE)
const rpcError = (code, data?) => send({ error: { code, message: 'No', data } })

function endless(response) {
  const chunk = Buffer.alloc(1 << 20, ' ')
  response.on('drain', () => response.write(chunk)).write(chunk)
}

test('a scheduled start is signed, and is the same request as a manual one', async () => {
  const t = await createTestStudio()
  const received = await serveRawAgents(t, [quickAgent('writer')], (_, response) => send(captured.completed)(response))
  const input = { topic: 'Ventes à Zürich', nested: { list: [1, null] } }
  const { id } = await t.addSchedule({ slug: 'writer' }, { input })
  await t.advance(MINUTE)
  await expect.poll(() => received.length).toBe(1)
  const { runId } = await t.call(t.admin, 'triggerSchedule', { id })
  await expect.poll(() => received.length).toBe(2)

  const [scheduled, manual] = received
  const { workspaceSlug: slug, workspaceId, userId } = t.admin
  const { missionId } = await runOf(t, runId)
  for (const { params } of received) {
    expect(params).toEqual({
      request_id: expect.any(String),
      actor: { user_id: userId },
      workspace: { id: slug, slug },
      mission_id: missionId,
      agent_slug: 'writer',
      surface: 'job.start',
      action: 'job.start',
      input,
      job_id: params.idempotency_key,
      idempotency_key: expect.any(String),
    })
  }
  expect(manual.params.job_id).not.toBe(scheduled.params.job_id)
  expect(scheduled.headers['x-api-key']).toBe('controller-key')

  const { payload } = await jwtVerify(
    scheduled.headers['x-supervaize-workspace-authorization'].replace('Bearer ', ''),
    createRemoteJWKSet(new URL('/.well-known/jwks.json', t.origin)),
    { issuer: t.origin, audience: `supervaizer-server:${workspaceId}`, currentDate: t.studio.clock.now() },
  )
  expect(payload).toMatchObject({
    server_id: workspaceId,
    workspace_id: slug,
    agent_id: (await t.call(t.admin, 'getAgent', { name: 'writer' })).id,
    scopes: ['supervaizer/action.invoke', 'job.start'],
  })
  expect([payload.iat, payload.exp].every(Number.isInteger)).toBe(true)
})

const ANSWERS = [
  // The agent, its first answer, what Studio calls it, and what follows.
  ['bad-input', send(captured.badInput), 'refused', 'final'],
  ['key-conflict', send(captured.keyConflict), 'refused', 'final'],
  ['bad-params', send(captured.badParams), 'request_refused', 'final'],
  ['unknown-method', rpcError(-32601), 'request_refused', 'final'],
  ['no-handler', send(captured.noHandler), 'request_refused', 'final'],
  ['wrong-issuer', send(captured.wrongIssuer), 'token_refused', 'final'],
  ['redirect', http(307, { location: '/elsewhere' }), 'request_refused', 'final'],
  ['not-found', http(404), 'request_refused', 'final'],
  ['expired-token', send(captured.expiredToken), 'token_refused', 'unread'],
  ['no-keys', rpcError(-32030, { code: 'workspace_authorization_jwks_unavailable' }), 'token_refused', 'unread'],
  ['old-key', http(401), 'key_refused', 'unread'],
  ['busy', http(429), 'request_refused', 'unread'],
  ['crash', send(captured.crashed), 'agent_error', 'unsure'],
  ['bad-gateway', http(502), 'agent_error', 'unsure'],
  ['key-in-use', http(409), 'request_refused', 'unsure'],
  ['garbage', http(200), 'bad_answer', 'unsure'],
  ['endless', endless, 'bad_answer', 'unsure'],
  ['cut-off', (response) => response.write('{"result":', () => response.destroy()), 'no_answer', 'unsure'],
]

/** Each agent gives its answer to the first start, and says "completed" to every later call. */
async function startEach(t, scheduledStart) {
  const unanswered = new Map(ANSWERS.map(([slug, answer]) => [slug, answer]))
  const agents = ANSWERS.map(([slug]) => quickAgent(slug, { scheduledStart }))
  const received = await serveRawAgents(t, agents, ({ agent_slug: slug }, response) => {
    const answer = unanswered.get(slug) ?? send(captured.completed)
    unanswered.delete(slug)
    answer(response)
  })
  const runIds = new Map()
  for (const [slug] of ANSWERS) runIds.set(slug, await startJob(t, slug, { topic: 'Sales' }))
  for (const id of runIds.values()) await expect.poll(async () => (await runOf(t, id)).attempts.length).toBe(1)
  await t.advance(10 * SECOND)
  for (const id of runIds.values()) await expect.poll(async () => (await runOf(t, id)).finishedAt).not.toBeNull()
  expect(received.every(({ path }) => path === '/a2a')).toBe(true)
  return async (slug) => ({
    run: await runOf(t, runIds.get(slug)),
    calls: received.map(({ params }) => params).filter((params) => params.agent_slug === slug),
  })
}

test('a start to a schedulable agent is repeated, with its key and input, unless the answer is final', async () => {
  const outcomeOf = await startEach(await createTestStudio(), true)
  for (const [slug, , failure, sequel] of ANSWERS) {
    const { run, calls } = await outcomeOf(slug)
    const start = { action: 'job.start', job_id: run.id, idempotency_key: run.id, input: { topic: 'Sales' } }
    expect
      .soft({ calls, run }, slug)
      .toMatchObject(
        sequel === 'final'
          ? { calls: [start], run: { state: 'failed', reason: failure } }
          : { calls: [start, start], run: { state: 'succeeded', attempts: [{ failure }, { failure: null }] } },
      )
    expect.soft(JSON.stringify(run), slug).not.toContain(PRIVATE)
  }
})

test('another agent is asked, not started again, when a start may have arrived', async () => {
  const outcomeOf = await startEach(await createTestStudio(), false)
  const following = { final: [], unread: ['job.start'], unsure: ['job.sync'] }
  for (const [slug, , , sequel] of ANSWERS) {
    const { run, calls } = await outcomeOf(slug)
    expect.soft(calls.map(({ action }) => action).slice(1), slug).toEqual(following[sequel])
    expect.soft(run.state, slug).toBe(sequel === 'final' ? 'failed' : 'succeeded')
  }
})

test('a start that is told its key is in use is not called failed, though the agent knows no job yet', async () => {
  const t = await createTestStudio()
  await serveRawAgents(t, [quickAgent('writer', { scheduledStart: false })], ({ action }, response) =>
    (action === 'job.start' ? http(409) : send({ result: { status: 'error' } }))(response),
  )
  const id = await startJob(t, 'writer')
  await expect.poll(async () => (await runOf(t, id)).attempts).toHaveLength(1)
  await t.advance(30 * SECOND)
  await expect.poll(() => runOf(t, id)).toMatchObject({ state: 'unknown', reason: 'unconfirmed' })
})

test('a start that a gateway times out to the end is unknown, with its start time, and a later success counts', async () => {
  const t = await createTestStudio()
  const received = await serveRawAgents(t, [quickAgent('writer', { timeoutSeconds: 5 })], (_, response) =>
    http(504)(response),
  )
  const id = await startJob(t, 'writer')
  await t.advance(30 * SECOND)
  expect(received.map(({ params }) => params.action)).toEqual([
    ...Array(4).fill('job.start'),
    ...Array(3).fill('job.sync'),
  ])
  expect(await runOf(t, id)).toMatchObject({ state: 'unknown', reason: 'unconfirmed', startedAt: expect.any(String) })

  const success = { source: { job: id }, details: { job: { status: 'completed' } } }
  await callAsAgent(t, 'ctrl-events/', { event_type: 'supervaizer.v2.job.updated', ...success })
  expect(await runOf(t, id)).toMatchObject({ state: 'succeeded', reason: null })
})

test('a call that awaits its answer does not keep its parsed input in memory', async () => {
  const t = await createTestStudio()
  const received = await serveRawAgents(t, [quickAgent('writer')], () => {})
  const { prepareStart, sync } = t.studio.drivers.of(await t.studio.db.agent.findFirstOrThrow())
  class Input {}
  const job = () => ({ id: 'job', workspaceSlug: 'acme', missionId: 'mission', userId: 'user', input: new Input() })
  prepareStart(job())(new AbortController().signal)
  sync(job())
  await expect.poll(() => received.length).toBe(2)
  expect(queryObjects(Input)).toBe(0)
})

test('a start that gets no answer is repeated with the same key', async () => {
  const t = await createTestStudio()
  const received = await serveRawAgents(t, [quickAgent('writer')], (_, response) => {
    if (received.length > 1) send(captured.completed)(response)
  })
  const id = await startJob(t, 'writer')
  await expect.poll(() => received.length).toBe(1)
  await t.advance(ANSWER_TIMEOUT_MS + 5 * SECOND)
  await expect.poll(() => runOf(t, id)).toMatchObject({ state: 'succeeded', attempts: [{ failure: 'no_answer' }, {}] })
  expect(received.map(({ params }) => params.idempotency_key)).toEqual([id, id])
})

test('a start made while the agent restarts reaches it with its new key', async () => {
  const t = await createTestStudio()
  const port = await freePort()
  await (await connectAgents(t, [quickAgent('writer')], { port })).close()
  const id = await startJob(t, 'writer')
  await expect.poll(() => runOf(t, id)).toMatchObject({ attempts: [{ failure: 'agent_unreachable' }] })

  const { calls } = await connectAgents(t, [quickAgent('writer')], { port })
  await t.advance(10 * SECOND)
  await expect.poll(() => runOf(t, id)).toMatchObject({ state: 'succeeded' })
  expect(calls.filter(({ action }) => action === 'job.start')).toHaveLength(1)
})

test('a running agent still accepts calls after Studio restarts', async () => {
  const t = await createTestStudio()
  await connectAgents(t, [quickAgent('writer')])
  const before = await startJob(t, 'writer')
  await expect.poll(() => runOf(t, before)).toMatchObject({ state: 'succeeded' })
  await t.restart()
  const after = await startJob(t, 'writer')
  await expect.poll(() => runOf(t, after)).toMatchObject({ state: 'succeeded' })
})
