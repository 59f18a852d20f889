import { expect, onTestFinished, test } from 'vitest'
import { SECOND } from '@/lib/base/time'
import { startA2aAgent } from '@/test/a2a'
import { dumpDatabase } from '@/test/dump'
import { serveEndpoint } from '@/test/endpoint'
import { createTestStudio } from '@/test/studio'

const VALUE = 'sk-live-Qx7Lm2Pz9Rt4Vb8Nc'

test('A2A and HTTP agents get a secret, and their answers and callbacks lose it', async () => {
  // The SDK takes a while to load, during which the test's clock would run on.
  await import('@/lib/drivers/a2a/client')
  const t = await createTestStudio()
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
    const { runId: id } = await t.call(t.admin, 'executeAgent', { name, missionId, input })
    await t.advance(5 * SECOND)
    expect((await t.call(t.admin, 'getRun', { id })).result, name).toContain('[redacted]')
  }
  expect([...a2a.heard, ...received.map(({ body }) => JSON.parse(body).taskPrompt)]).toEqual([VALUE, VALUE, VALUE])
  expect(await dumpDatabase(t.studio.db)).not.toContain('sk-live')
})
