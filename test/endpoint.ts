import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

export interface Posted {
  headers: IncomingHttpHeaders
  body: string
  /** Posts to the start's callback address. */
  callBack(report: unknown): Promise<Response>
}

/** A loopback service whose every answer the test chooses. It closes when the test ends. */
export async function serveEndpoint(
  answer: (posted: Posted, response: ServerResponse) => unknown,
): Promise<{ origin: string; received: Posted[] }> {
  const received: Posted[] = []
  const server = createServer(async (request, response) => {
    const { headers } = request
    const callBack = (report: unknown): Promise<Response> =>
      fetch(String(headers['studio-callback-url']), { method: 'POST', body: JSON.stringify(report) })
    const posted = { headers, body: await text(request), callBack }
    received.push(posted)
    await answer(posted, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, received }
}
