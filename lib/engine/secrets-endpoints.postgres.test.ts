import { expect, onTestFinished, test, vi } from 'vitest'
import { SECOND } from '@/lib/base/time'
import { startA2aAgent } from '@/test/a2a'
import { dumpDatabase } from '@/test/dump'
import { serveEndpoint } from '@/test/endpoint'
import { startReceiver } from '@/test/receivers'
import { createTestStudio } from '@/test/studio'

const VALUE = 'sk-live-Qx7Lm2Pz9Rt4Vb8Nc'

test('A2A and HTTP agents get a secret once approved, and their answers, callbacks and deliveries lose it', async () => {
  // The SDK takes a while to load, during which the test's clock would run on.
  await import('@/lib/drivers/a2a/client')
  const logged = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  onTestFinished(() => logged.mockRestore())
  const t = await createTestStudio({ settings: { logLevel: 'trace' } })
  const receiver = await startReceiver()
  onTestFinished(receiver.close)
  const { id: webhookId } = await t.call(t.admin, 'createWebhook', { name: 'Results', url: receiver.origin })
  const a2a = await startA2aAgent('1.0')
  onTestFinished(a2a.close)
  const { origin, received } = await serveEndpoint(async ({ body, callBack }, response) => {
    if (!JSON.parse(body).later) return response.end(body)
    await callBack({ result: body })
    response.writeHead(202).end()
  })
  await t.call(t.admin, 'createAgent', { name: 'a2a', scheduledStart: true, a2a: { cardUrl: a2a.origin } })
  await t.call(t.admin, 'createAgent', { name: 'http', scheduledStart: true, http: { url: origin } })
  const { id: missionId } = await t.call(t.admin, 'createMission', { name: 'Sales' })
  await t.call(t.admin, 'setSecret', { id: missionId, name: 'KEY', value: VALUE })

  for (const [name, later] of [['a2a'], ['http'], ['http', true]]) {
    const input = { taskPrompt: '{{studio.secret.KEY}}', ...(later && { later }) }
    await t.call(t.admin, 'updateAgent', { name, approval: { mode: 'all' } })
    const terms = { missionId, input, cron: '@yearly', deliver: { webhookIds: [webhookId] } }
    const { runId: id } = await t.call(t.admin, 'triggerSchedule', {
      id: (await t.addSchedule({ slug: name }, terms)).id,
    })
    const sent = a2a.heard.length + received.length
    await t.advance(5 * SECOND)
    expect(a2a.heard.length + received.length).toBe(sent)
    await t.call(t.admin, 'approveRun', { id })
    await t.advance(5 * SECOND)
    expect((await t.call(t.admin, 'getRun', { id })).result, name).toContain('[redacted]')
    await t.advance(5 * SECOND)
    await expect
      .poll(() => receiver.requests.find(({ body }) => body.includes(id) && body.includes('run.result'))?.body)
      .toContain('[redacted]')
  }
  expect([...a2a.heard, ...received.map(({ body }) => JSON.parse(body).taskPrompt)]).toEqual([VALUE, VALUE, VALUE])
  const { headers, callBack } = received[1]
  expect((await callBack({ unknown: VALUE })).status).toBe(400)
  const everything = JSON.stringify([await dumpDatabase(t.studio.db), logged.mock.calls, receiver.requests])
  for (const hidden of ['sk-live', headers['studio-callback-url'].split('/').at(-1)]) {
    expect(everything).not.toContain(hidden)
  }
})
