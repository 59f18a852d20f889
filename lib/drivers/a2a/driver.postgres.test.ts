import { expect, onTestFinished, test } from 'vitest'
import { MINUTE, SECOND } from '@/lib/base/time'
import { startA2aAgent } from '@/test/a2a'
import { startJob } from '@/test/remote'
import { createTestStudio } from '@/test/studio'

const headers = { Authorization: 'Bearer forecast-key' }

async function serve(...terms) {
  const agent = await startA2aAgent(...terms)
  onTestFinished(agent.close)
  return agent
}

async function run(t, name, taskPrompt) {
  const id = await startJob(t, name, { taskPrompt })
  await t.advance(5 * SECOND)
  return { id, read: () => t.call(t.admin, 'getRun', { id }) }
}

test('tasks are started, followed, answered and cancelled, in each version and binding', async () => {
  // The SDK takes a while to load, during which the test's clock would run on.
  await import('./client')
  const t = await createTestStudio()
  for (const [name, version, binding, firstCall] of [
    ['current', '1.0', 'JSONRPC', 'SendMessage'],
    ['former', '0.3', 'JSONRPC', 'message/send'],
    ['current-rest', '1.0', 'HTTP+JSON', '/message:send'],
    ['former-rest', '0.3', 'HTTP+JSON', '/v1/message:send'],
  ]) {
    const agent = await serve(version, binding)
    const a2a = { cardUrl: agent.origin, headers }
    expect(await t.call(t.admin, 'previewAgentCard', { a2a })).toMatchObject({
      protocolVersion: version,
      skills: [{ name: 'Daily forecast' }],
    })
    expect(await t.call(t.admin, 'createAgent', { name, scheduledStart: true, a2a })).toMatchObject({
      kind: 'a2a',
      schedulable: true,
      description: 'Tells the weather.',
    })

    expect(await (await run(t, name, 'Lyon')).read(), name).toMatchObject({
      state: 'succeeded',
      result: 'Sunny in Lyon',
    })
    expect(agent.calls[0]).toMatchObject({ method: firstCall, headers: { authorization: headers.Authorization } })
    expect(await (await run(t, name, 'hello')).read()).toMatchObject({ state: 'succeeded', result: 'Hello to you.' })
    expect(await (await run(t, name, 'fail')).read()).toMatchObject({
      state: 'failed',
      message: expect.stringContaining('No data today.'),
    })

    const asking = await run(t, name, 'ask')
    await t.restart()
    const { requests } = await asking.read()
    expect(requests, name).toMatchObject([{ kind: 'question', question: 'Which city?' }])
    await t.call(t.admin, 'answerRequest', {
      id: asking.id,
      requestId: requests[0].id,
      input: { answer: 'forecast-key' },
    })
    await t.advance(15 * SECOND)
    expect(await asking.read(), name).toMatchObject({ state: 'succeeded', result: 'Sunny in [redacted]', requests: [] })

    const waiting = await run(t, name, 'wait')
    await t.call(t.admin, 'stopRun', { id: waiting.id })
    await t.advance(5 * SECOND)
    expect(await waiting.read(), name).toMatchObject({ state: 'cancelled', reason: 'stopped' })
    expect(agent.cancelled).toHaveLength(1)
  }
}, 120_000)

test('a lost start is not repeated, a timeout cancels, and credentials go only where the admin saw', async () => {
  await import('./client')
  const t = await createTestStudio()
  const [agent, other] = [await serve('1.0'), await serve('1.0')]
  const name = 'forecaster'
  await t.call(t.admin, 'createAgent', { name, timeoutSeconds: 20, a2a: { cardUrl: agent.origin, headers } })

  agent.faults.lostAnswers = 1
  const lost = await run(t, name, 'Lyon')
  const slow = await run(t, name, 'wait')
  await t.advance(2 * MINUTE)
  expect(await lost.read()).toMatchObject({ state: 'unknown', reason: 'unconfirmed' })
  expect(await slow.read()).toMatchObject({ state: 'timed_out' })
  expect([agent.heard, agent.cancelled.length]).toEqual([['Lyon', 'wait'], 1])

  agent.faults.url = `${other.origin}/a2a`
  await t.restart()
  expect(await (await run(t, name, 'Nice')).read()).toMatchObject({ state: 'failed', reason: 'card_unusable' })
  const add = t.call(t.admin, 'createAgent', { name: 'second', a2a: { cardUrl: agent.origin, headers } })
  await expect(add).rejects.toThrow(other.origin)
  const confirm = (more) => t.call(t.admin, 'updateAgent', { name, a2a: { origin: other.origin, ...more } })
  await expect(confirm()).rejects.toThrow('never sent to a new address')
  expect(other.calls).toEqual([])
  await confirm({ headers })
  expect(await (await run(t, name, 'Nice')).read()).toMatchObject({ state: 'succeeded' })
  expect(other.heard).toEqual(['Nice'])
})
