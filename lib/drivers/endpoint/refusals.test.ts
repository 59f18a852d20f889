import { expect, onTestFinished, test } from 'vitest'
import { call } from '@/lib/drivers/a2a/client'
import { createA2aDrivers } from '@/lib/drivers/a2a/driver'
import { createHttpDriver } from '@/lib/drivers/http/driver'
import { createOutbound } from '@/lib/net/outbound'
import { newEndpointKeys } from '@/lib/subjects/agents/endpoint'
import { serveEndpoint } from '@/test/endpoint'
import { MAX_ANSWER_BYTES } from './link'

/** What becomes of a start by each driver, and of an A2A start whose card was read earlier. */
async function startsThrough(outbound, url) {
  const link = {
    outbound,
    open: () => ({ ...newEndpointKeys(), url, headers: {} }),
    studio: () => ({ settings: { url }, clock: { now: () => new Date() } }),
  }
  const agent = { sealedEndpoint: 'sealed', address: url, honoursKey: false }
  const start = async (driver) => (await driver.prepareStart({ id: 'run', input: {} })(new AbortController().signal))()
  const at = { url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }
  const target = { outbound, at, headers: {}, takesJson: true, redact: (text) => text }
  return {
    http: await start(createHttpDriver(link, agent)),
    card: await start(createA2aDrivers(link)(agent)),
    task: await call(target, { method: 'send', messageId: 'run', input: {} }),
  }
}

test('a start that the address guard refuses was not sent, and is not tried again', async () => {
  const { origin, received } = await serveEndpoint((_, response) => response.end())
  const refusing = { send: async () => ({ kind: 'failure', cause: 'address_refused', sent: false }) }
  const refused = { cause: 'address_refused', mayHaveArrived: false, retryable: false }
  expect(await startsThrough(refusing, origin)).toMatchObject({ http: refused, card: refused, task: refused })
  expect(received).toEqual([])
})

test('an answer that is too large may follow work that was done, but a card that is too large stops the start', async () => {
  const { origin } = await serveEndpoint((_, response) => response.end(Buffer.alloc(MAX_ANSWER_BYTES + 1)))
  const outbound = createOutbound()
  onTestFinished(outbound.close)
  const unknown = { cause: 'bad_answer', message: 'answer_too_large', mayHaveArrived: true }
  expect(await startsThrough(outbound, origin)).toMatchObject({
    http: unknown,
    card: { cause: 'card_unusable', mayHaveArrived: false },
    task: unknown,
  })
})
