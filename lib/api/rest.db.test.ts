import { Validator } from '@seriousme/openapi-schema-validator'
import { expect, test, vi } from 'vitest'
import { createTestStudio } from '@/test/studio'
import { visitAs } from '@/test/visitor'
import { downloads } from './downloads'
import { operations } from './registry'

async function start() {
  const t = await createTestStudio()
  async function call(route: string, body?: BodyInit, headers: Record<string, string> = {}) {
    const [method, path] = route.split(' ')
    const init = { method, body, headers: { authorization: `Bearer ${t.apiKey}`, ...headers } }
    const response = await fetch(`${t.origin}${path}`, init)
    return { status: response.status, headers: response.headers, ...(await response.json()) }
  }
  return { t, call }
}

test('the OpenAPI document is valid, and it and the reference hold every operation', async () => {
  const { t } = await start()
  const document = await (await fetch(`${t.origin}/api/openapi.json`)).text()
  expect(await new Validator().validate(JSON.parse(document))).toEqual({ valid: true })
  const reference = await (await fetch(`${t.origin}/api/docs`)).text()
  for (const name of [...Object.keys({ ...operations, ...downloads }), 'receiveCallback']) {
    expect(document).toContain(`"operationId":"${name}"`)
    expect(reference).toContain(`id="${name}"`)
  }
})

test('a body is read whatever its content type, byte order mark or line ends', async () => {
  const { call } = await start()
  const types = ['application/json; charset=latin1', 'application/x-www-form-urlencoded', 'multipart/form-data', '?']
  for (const [index, type] of types.entries()) {
    const body = `\ufeff{\r\n"name": " Été ${index} "\r\n}\r\n`
    const answer = await call('POST /api/missions/', body, { 'content-type': type })
    expect(answer).toMatchObject({ status: 201, name: `Été ${index}` })
  }
})

test('a refusal names the field and the cause, in the language asked for', async () => {
  const { call } = await start()
  const refusals: [route: string, body: string | undefined, field: string, cause: string][] = [
    ['POST /api/missions', '', 'name', 'is required'],
    ['POST /api/missions', '{"nmae": "Support"}', 'nmae', 'not a known field'],
    ['POST /api/missions', '{"name": 7}', 'name', 'must be text'],
    ['POST /api/missions?name=One', '{"name": "Two"}', 'name', 'given twice'],
    ['POST /api/agents/a/execute', '{"input": {"n": 9007199254740993}}', 'input.n', 'Send it as text'],
    ['POST /api/agents/a/execute', '{"input": {"__proto__": {}}}', 'input.__proto__', 'reserved'],
    ['GET /api/runs?limit=501', undefined, 'limit', 'at most 500'],
    ['GET /api/runs?state=done', undefined, 'state', 'succeeded'],
    ['GET /api/runs?from=2030-02-30T00:00:00Z', undefined, 'from', 'does not exist'],
    ['GET /api/runs?cursor=nonsense', undefined, 'cursor', 'first page'],
  ]
  for (const [route, body, field, cause] of refusals) {
    const error = { code: 'invalid_input', field, message: expect.stringContaining(cause) }
    expect(await call(route, body)).toMatchObject({ status: 400, error })
  }
  const french = await call('POST /api/missions', '', { 'accept-language': 'de, fr-CH;q=0.9, en;q=0.8' })
  expect(french.error.message).toContain('obligatoire')
})

test('an unknown path or method is told so in JSON, and better-auth’s own routes are not served', async () => {
  const { call } = await start()
  expect(await call('POST /api/auth/sign-up/email')).toMatchObject({ status: 404, error: { code: 'not_found' } })
  const wrong = await call('PUT /api/missions')
  expect([wrong.status, wrong.headers.get('allow')]).toEqual([405, 'GET, POST'])
})

test('a session cookie opens no REST call, so another site cannot borrow it', async () => {
  const { t } = await start()
  const { headers } = await visitAs(t.studio, t.admin)
  const response = await fetch(`${t.origin}/api/workspace/freeze`, { method: 'POST', headers })
  expect([response.status, response.headers.get('www-authenticate')]).toEqual([401, 'Bearer'])
})

test('a fault is hidden from the caller, and an outage asks them to come back', async () => {
  const { call } = await start()
  const run = vi.spyOn(operations.getMe, 'run')
  run.mockRejectedValueOnce(new Error('a secret'))
  const fault = await call('GET /api/me')
  expect(fault).toMatchObject({ status: 500, error: { message: expect.not.stringContaining('secret') } })
  run.mockRejectedValueOnce(new Error('Connection terminated unexpectedly'))
  const outage = await call('GET /api/me')
  expect([outage.status, outage.headers.get('retry-after')]).toEqual([503, '5'])
})
