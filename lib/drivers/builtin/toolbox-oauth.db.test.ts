import { expect, onTestFinished, test } from 'vitest'
import { redactorOf } from '@/lib/base/redact'
import { DAY, later, MINUTE, SECOND } from '@/lib/base/time'
import { keepAuthorized } from '@/lib/drivers/tools/keep-authorized'
import { SIGN_IN_LIFETIME_MS } from '@/lib/drivers/tools/sign-in'
import { createAuthProvider } from '@/lib/drivers/tools/tokens'
import { gatherBatch } from '@/lib/workflows/notifications/gather'
import { serveProtectedTools, TOKEN_LIFETIME_SECONDS } from '@/test/mcp-oauth'
import { createTestStudio } from '@/test/studio'
import { createToolbox } from './toolbox'

const LIFETIME_MS = TOKEN_LIFETIME_SECONDS * SECOND

async function setUp() {
  const [t, tools] = await Promise.all([createTestStudio(), serveProtectedTools()])
  onTestFinished(tools.close)
  const { id, authorization } = await t.call(t.admin, 'createToolServer', { name: 'Tickets', url: tools.url })
  expect(authorization).toBe('needed')
  const begin = async () => (await t.call(t.admin, 'beginToolServerSignIn', { id })).url
  const signIn = async () => t.call(t.admin, 'finishToolServerSignIn', await tools.allow(await begin()))
  const read = () => t.call(t.admin, 'getToolServer', { id })
  /** Another node, whose clock is ahead by this much. It shares nothing with the others but the database. */
  const nodeAt = (ms: number) => ({
    ...t.studio,
    db: t.studio.db.$extends({}),
    clock: { ...t.studio.clock, now: () => later(t.studio.clock.now(), ms) },
  })
  return { t, tools, id, begin, signIn, read, nodeAt }
}

test('only the admin who began a sign-in finishes it, once, and no secret goes astray', async () => {
  const { t, tools, id, begin, signIn, read } = await setUp()
  const finish = (answer, actor = t.admin) => t.call(actor, 'finishToolServerSignIn', answer)
  await t.call(t.admin, 'updateToolServer', { id, headers: { 'X-Team': 'support' } })

  const url = await begin()
  expect(Object.fromEntries(new URL(url).searchParams)).toMatchObject({
    code_challenge_method: 'S256',
    resource: tools.url,
    scope: 'tickets',
  })
  const answer = await tools.allow(url)
  await expect(finish(answer, await t.addMember('admin'))).rejects.toMatchObject({ code: 'not_found' })
  const server = await finish(answer)
  expect(server).toMatchObject({ authorization: 'connected', problem: null })
  expect(server.tools.map(({ name }) => name)).toContain('echo')
  await expect(finish(answer)).rejects.toMatchObject({ code: 'not_found' })
  expect(tools.headerNames).not.toContain('x-team')
  const stored = JSON.stringify([
    server,
    await t.studio.db.toolServer.findMany(),
    await t.call(t.admin, 'listAudit', {}),
  ])
  expect(stored).not.toContain(tools.tokens.access_token)
  expect(stored).not.toContain(tools.tokens.refresh_token)

  // A sign-in that is refused or late leaves the tokens as they were.
  const { state } = await tools.allow(await begin())
  await expect(finish({ state, error: 'access_denied' })).rejects.toThrow('refused the sign-in (access_denied)')
  const late = await tools.allow(await begin())
  await t.studio.db.toolServerSignIn.updateMany({
    data: { expiresAt: later(t.studio.clock.now(), -SIGN_IN_LIFETIME_MS) },
  })
  await expect(finish(late)).rejects.toThrow('expired')
  expect((await read()).authorization).toBe('connected')

  tools.metadata = { authorization_endpoint: 'ftp://127.0.0.1/authorize' }
  await expect(begin()).rejects.toThrow('not at an http or https address')

  tools.metadata = { registration_endpoint: undefined }
  await expect(begin()).rejects.toThrow('your own OAuth client')
  const { redirectUrl } = await t.call(t.admin, 'listToolServers', {})
  tools.clients.set('ours', { client_id: 'ours', client_secret: 'our-secret', redirect_uris: [redirectUrl] })
  await t.call(t.admin, 'updateToolServer', { id, oauthClient: { clientId: 'ours', clientSecret: 'our-secret' } })
  expect(await signIn()).toMatchObject({ authorization: 'connected', oauthClientId: 'ours', problem: null })

  // A new address gets neither the tokens nor those of a sign-in that was under way.
  const underWay = await tools.allow(await begin())
  const moved = { id, url: `${tools.url}/moved`, headers: {} }
  await expect(t.call(t.admin, 'updateToolServer', moved)).rejects.toMatchObject({ details: { field: 'oauthClient' } })
  expect(await t.call(t.admin, 'updateToolServer', { ...moved, oauthClient: null })).toMatchObject({
    authorization: 'none',
    oauthClientId: null,
  })
  await expect(finish(underWay)).rejects.toMatchObject({ code: 'not_found' })
})

test('many runs on several nodes make one refresh, an outage loses nothing, and a revocation alerts once', async () => {
  const { t, tools, id, signIn, read, nodeAt } = await setUp()
  const { db } = t.studio
  await signIn()
  const redact = redactorOf([])

  async function askForTokens(ms: number) {
    const row = await db.toolServer.findUniqueOrThrow({ where: { id } })
    const runs = [nodeAt(ms), nodeAt(ms), nodeAt(ms), nodeAt(ms)].flatMap((node) => Array(125).fill(node))
    const tokens = runs.map((node) => createAuthProvider(node, row, redact).token())
    return [...new Set(await Promise.all(tokens.map((token) => token.catch((error) => error.phrase.key))))]
  }

  async function callEcho() {
    const job = { workspaceId: t.admin.workspaceId, definition: { toolServers: ['Tickets'] }, redact }
    const toolbox = createToolbox(t.studio, { ...job, signal: new AbortController().signal })
    onTestFinished(toolbox.close)
    return (await toolbox.open()).tools.get('echo').call({ text: 'Hello' })
  }

  tools.down = true
  expect(await askForTokens(LIFETIME_MS - MINUTE / 2)).toEqual([tools.tokens.access_token])
  expect(await askForTokens(LIFETIME_MS)).toEqual(['toolServers.problem.refresh'])
  expect((await read()).authorization).toBe('connected')
  tools.down = false
  expect(await askForTokens(LIFETIME_MS)).toEqual([tools.tokens.access_token])
  expect(tools.refreshCount).toBe(1)
  expect(redact(tools.tokens.access_token)).toBe('[redacted]')

  // The tool server stops accepting a token before its time.
  tools.tokens.access_token = 'withdrawn'
  expect(await callEcho()).toEqual({ text: 'Hello', failed: false })
  expect(tools.refreshCount).toBe(2)

  await keepAuthorized.run(nodeAt(DAY / 2))
  expect(tools.refreshCount).toBe(2)
  await keepAuthorized.run(nodeAt(DAY))
  expect(tools.refreshCount).toBe(3)

  tools.tokens = undefined
  expect(await askForTokens(2 * DAY)).toEqual(['toolServers.problem.lost'])
  await expect(callEcho()).rejects.toMatchObject({ ending: { why: { key: 'toolServers.problem.lost' } } })
  expect(tools.refreshCount).toBe(4)
  expect((await read()).authorization).toBe('lost')
  expect(await db.auditEntry.count({ where: { action: 'tool_server.authorization_lost' } })).toBe(1)
  await gatherBatch(t.studio)
  const inbox = async () => (await t.call(t.admin, 'listAlerts', {})).items.flatMap(({ groups }) => groups)
  expect(await inbox()).toMatchObject([
    { kind: 'authorization_lost', count: 1, title: expect.stringContaining('Tickets') },
  ])

  await signIn()
  expect(await inbox()).toEqual([])
  expect(await callEcho()).toEqual({ text: 'Hello', failed: false })
})
