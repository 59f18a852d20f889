import { once } from 'node:events'
import { createServer } from 'node:http'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { connect } from '@/lib/cli/api-client'
import { createStudioClient } from '@/lib/kit/studio-client'
import { createTokenCheck } from '@/lib/kit/token'
import { createOutbound } from './outbound'
import { readProxies } from './proxies'
import { codeOf, createWeb, MAX_ANSWER_BYTES } from './web'

afterEach(() => void vi.unstubAllEnvs())

const LOOPBACK = 'localhost,127.0.0.1,[::1]'

test.each([
  [{ NO_PROXY: 'a.test', HTTP_PROXY: '' }, undefined],
  [{ HTTPS_PROXY: 'http://proxy.test', NO_PROXY: '*' }, undefined],
  [
    { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY: 'a.test' },
    { httpProxy: '', httpsProxy: 'http://proxy.test:3128/', noProxy: `a.test,${LOOPBACK}` },
  ],
  [
    { http_proxy: 'http://127.0.0.1:3128', HTTP_PROXY: 'http://other.test' },
    { httpProxy: 'http://127.0.0.1:3128/', httpsProxy: '', noProxy: '' },
  ],
])('reads %j', (env, proxies) => {
  expect(readProxies(env)).toEqual(proxies)
})

test('a bad proxy is named, and its password is not', () => {
  expect(() => readProxies({ HTTPS_PROXY: 'ftp://me:hush@proxy.test' })).toThrow(/^HTTPS_PROXY must be(?!.*hush)/)
})

async function serve(handle) {
  const server = createServer(handle)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { server, host: `127.0.0.1:${server.address().port}` }
}

/** A proxy that answers plain requests itself and refuses tunnels, and a server that can be called directly. */
async function setUp(exceptions = (_host) => '') {
  const seen = []
  const target = await serve((_, response) => response.end('direct'))
  const proxy = await serve(({ url, headers }, response) => {
    seen.push([url, headers['proxy-authorization']])
    response.statusCode = url.endsWith('/denied') ? 407 : 200
    response.end(url.endsWith('/huge') ? Buffer.alloc(MAX_ANSWER_BYTES + 1) : '{"via":"proxy"}')
  })
  proxy.server.on('connect', ({ url, headers }, socket) => {
    seen.push([url, headers['proxy-authorization']])
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')
  })
  const variables = {
    HTTP_PROXY: `http://plain:pw@${proxy.host}`,
    HTTPS_PROXY: `http://secure:pw@${proxy.host}`,
    NO_PROXY: exceptions(target.host),
  }
  for (const [name, value] of Object.entries(variables)) {
    vi.stubEnv(name.toLowerCase(), undefined)
    vi.stubEnv(name, value)
  }
  const outbound = createOutbound()
  onTestFinished(outbound.close)
  const send = (url) => outbound.send({ url: new URL(url), method: 'POST', body: '{}', maxBytes: 100, limit: 60_000 })
  return { seen, send, host: target.host }
}

test('calls to agents and webhooks go through the proxy for their scheme', async () => {
  const { seen, send, host } = await setUp()
  expect(String((await send(`http://${host}/a?b`)).body)).toBe('{"via":"proxy"}')
  expect(await send(`https://${host}/a`)).toMatchObject({ sent: false, code: 'PROXY_HTTP_403' })
  expect(seen).toEqual([
    [`http://${host}/a?b`, `Basic ${btoa('plain:pw')}`],
    [host, `Basic ${btoa('secure:pw')}`],
  ])
  expect(await send(`http://${host}/denied`)).toMatchObject({ sent: false, code: 'PROXY_HTTP_407' })
})

test('a host in NO_PROXY is called directly', async () => {
  const { seen, send, host } = await setUp((target) => `other.test, ${target}`)
  expect(String((await send(`http://${host}/`)).body)).toBe('direct')
  expect(seen).toEqual([])
})

test('calls to providers and MCP servers go through it, and keep their limits', async () => {
  const { host } = await setUp()
  const web = createWeb()
  onTestFinished(web.close)
  expect(await (await web.fetch(`http://${host}/`)).json()).toEqual({ via: 'proxy' })
  await expect(web.fetch(`http://${host}/huge`).then((response) => response.text())).rejects.toThrow()
  expect(web.sentCount()).toBe(2)
  expect(await web.fetch(`http://${host}/denied`).catch(codeOf)).toBe('PROXY_HTTP_407')
})

test('the command line and the kit go through it', async () => {
  const { seen, host } = await setUp()
  const url = `http://${host}`
  const now = () => new Date()
  expect(await connect({ url, key: 'key' })('listRuns', {})).toEqual({ via: 'proxy' })
  await createStudioClient({ apiUrl: url, workspace: 'acme', apiKey: 'key' }, now).sendJobEvent('any', 'job', {})
  const token = `${Buffer.from('{"alg":"EdDSA"}').toString('base64url')}.e30.AA`
  await createTokenCheck({ jwksUrl: `${url}/keys` }, now)(token, {}, [], {})
  expect(seen.map(([address]) => address)).toEqual([
    `${url}/api/runs`,
    `${url}/w/acme/api/v1/ctrl-events/`,
    `${url}/keys`,
  ])
})
