import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { createWeb } from './web'

test('connections outlive their user, and closing one user aborts its requests only', async () => {
  const ports: (number | undefined)[] = []
  const held: (() => void)[] = []
  const server = createServer(({ url, socket }, response) => {
    ports.push(socket.remotePort)
    if (url === '/held') held.push(() => response.end('late'))
    else response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`

  for (const web of [createWeb(), createWeb()]) {
    await (await web.fetch(url)).text()
    await web.close()
    await nextTurn()
    expect(web.sentCount()).toBe(1)
  }
  expect(ports[1]).toBe(ports[0])

  const [closed, open] = [createWeb(), createWeb()]
  const answers = Promise.allSettled([closed, open].map(async (web) => (await web.fetch(`${url}/held`)).text()))
  await expect.poll(() => held).toHaveLength(2)
  await closed.close()
  for (const answer of held) answer()
  expect(await answers).toMatchObject([{ status: 'rejected' }, { value: 'late' }])
})
