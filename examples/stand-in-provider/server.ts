import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import type { ProviderKind } from '@/lib/base/provider-kinds'
import { anthropic } from './anthropic'
import type { Answer, Api, ModelRequest, Said } from './api'
import { compatible, mistral } from './chat-completions'
import { google } from './google'
import { azure, openai } from './responses'

const APIS = { openai, anthropic, google, azure, mistral, 'openai-compatible': compatible }

/** What the model says, an error in the provider's format, or any other bytes. */
export type Turn =
  Said | { status: number; message?: string; retryAfter?: number | string } | ((response: ServerResponse) => void)

interface StandInOptions {
  kind: ProviderKind
  /** Is asked only about requests that the real provider would accept. */
  reply(request: ModelRequest): Turn | Promise<Turn>
  /** Without one, any key is accepted. */
  apiKey?: string
  models?: string[]
  port?: number
}

export interface StandIn {
  baseUrl: string
  close(): void
}

/** A loopback server that speaks a provider's API, and refuses what that provider refuses. No model is behind it. */
export async function startStandIn({
  kind,
  reply,
  apiKey,
  models = ['stand-in'],
  port = 0,
}: StandInOptions): Promise<StandIn> {
  const api = APIS[kind] as Api<unknown>
  let count = 0

  async function handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url: path = '', headers, method } = incoming
    const send = (status: number, body: unknown): void =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
    const refuse = (status: number, message: string): void => send(status, api.errorBody(status, message))

    if (apiKey && api.keyOf(headers) !== apiKey) return refuse(401, `Incorrect API key provided: ${api.keyOf(headers)}`)
    const route = path.startsWith(api.root) ? path.slice(api.root.length).replace(/\?.*/, '') : ''
    if (method === 'GET' && api.deploymentsPath?.test(path)) return send(200, api.modelList(models))
    if (method === 'GET' && route === '/models')
      return send(200, api.modelList(api.deploymentsPath ? ['undeployed'] : models))
    if (method !== 'POST' || !api.callPath.test(route)) return refuse(404, 'Not found')

    const request = { path, headers, body: await json(incoming) } as ModelRequest<{ stream?: boolean }>
    const refusal = api.check(request)
    if (refusal) return refuse(...refusal)
    const number = ++count
    const turn = await reply(request as ModelRequest)
    if (typeof turn === 'function') return turn(response)
    if ('status' in turn) {
      if (turn.retryAfter) response.setHeader('retry-after', turn.retryAfter)
      return refuse(turn.status, turn.message ?? 'Try again later')
    }
    const answer = api.answer(turn, request, number)
    const wantsStream = request.body.stream || path.includes('alt=sse')
    return wantsStream && !turn.whole ? stream(response, answer, turn.pause) : send(200, answer.whole)
  }

  const server = createServer((incoming, response) => {
    handle(incoming, response).catch((error: unknown) => response.destroy(error as Error))
  })
  await once(server.listen({ port, host: '127.0.0.1', backlog: 4096 }), 'listening')
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}${api.root}`,
    close: () => server.close().closeAllConnections(),
  }
}

async function stream(response: ServerResponse, { events, closing }: Answer, pause?: Promise<unknown>): Promise<void> {
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  await new Promise((written) => response.write(events.map(toEvent).join(''), written))
  // Ending the socket, unlike destroying it, lets what was written arrive.
  if ((await pause) === 'drop') response.socket?.end()
  else response.end(closing.map(toEvent).join(''))
}

function toEvent(data: object | string): string {
  if (typeof data === 'string') return `data: ${data}\n\n`
  return `${'type' in data ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`
}
