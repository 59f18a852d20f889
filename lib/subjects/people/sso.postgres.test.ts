import { expect, onTestFinished, test, vi } from 'vitest'
import type { SsoSettings } from '@/lib/settings/sso'
import { authenticateApiKey } from '@/lib/subjects/auth/keys'
import { CLIENT, startIdentityProvider } from '@/test/identity-provider'
import { startReceiver } from '@/test/receivers'
import { createTestStudio } from '@/test/studio'
import { createVisitor, join, PASSWORD, tokenOf, unwrap } from '@/test/visitor'
import { createOperatorResetLink, createOperatorSignInLink, unlinkSso } from './operator'

const verified = (email: string) => ({ email, email_verified: true, name: 'From the provider' })

async function setUp() {
  const provider = await startIdentityProvider({})
  onTestFinished(provider.close)
  const sso: SsoSettings = { issuer: provider.issuer, ...CLIENT, domains: ['example.com'], required: false }
  const t = await createTestStudio({ settings: { sso } })

  async function begin(login: string) {
    const visitor = createVisitor(t.studio)
    const { goTo } = unwrap(await visitor.step('startSso', { next: '/account' }))
    return { visitor, callback: await provider.signIn(goTo, login) }
  }

  async function signIn(login: string, claims = provider.people[login]) {
    provider.people[login] = claims
    const { visitor, callback } = await begin(login)
    return { ...visitor, turn: unwrap(await visitor.step('finishSso', callback)) }
  }
  return { t, sso, provider, begin, signIn }
}

test('the provider lets in newcomers and the invited, and nobody whom it does not vouch for', async () => {
  const { t, sso, provider, begin, signIn } = await setUp()
  const stranger = createVisitor(t.studio)
  expect(unwrap(await stranger.step('startSso', { next: '/' }))).toEqual({ problem: 'unreachable' })
  provider.open(t.studio.settings.url)

  const proxy = await startReceiver()
  onTestFinished(proxy.close)
  for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, undefined)
  for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, proxy.origin)
  await stranger.step('startSso', { next: '/' })
  const discoveryUrl = `${provider.issuer}/.well-known/openid-configuration`
  expect((await fetch(discoveryUrl)).ok).toBe(true)
  expect(proxy.requests.map(({ path }) => path)).toEqual([discoveryUrl])
  vi.unstubAllEnvs()

  expect((await signIn('new', verified('New@example.com'))).turn).toEqual({ problem: 'notInvited' })
  sso.newcomers = { workspace: t.admin.workspaceSlug, role: 'viewer' }
  const newcomer = await signIn('new')
  expect(newcomer.turn).toEqual({ goTo: '/account' })
  const signedIn = await newcomer.signedIn()
  expect(signedIn).toMatchObject({
    user: { email: 'new@example.com', name: 'From the provider' },
    workspaces: [{ role: 'viewer' }],
  })
  await t.call(t.admin, 'removeMember', { id: signedIn.user.id })
  expect(await (await signIn('new')).signedIn()).toMatchObject({ workspaces: [] })

  const { link } = await t.call(t.admin, 'createInvitation', { email: 'invited@example.com', role: 'admin' })
  const invited = await signIn('invited', verified('invited@example.com'))
  unwrap(await invited.step('acceptInvitation', { token: tokenOf(link) }))
  expect(await invited.signedIn()).toMatchObject({ workspaces: [{ role: 'admin' }] })

  const member = await join(t.studio, t.admin, 'member')
  for (const [problem, claims] of [
    ['unverified', { email: member.email, email_verified: false }],
    ['unverified', { email: member.email }],
    ['domain', verified('name@example.org')],
    ['otherIdentity', verified('invited@example.com')],
    ['denied', undefined],
  ]) {
    const refused = await signIn(problem, claims)
    expect([refused.turn, await refused.signedIn()]).toEqual([{ problem }, null])
  }
  expect(await member.signedIn()).not.toBeNull()
  expect(await unlinkSso(t.studio, 'invited@example.com')).toBe(true)
  expect(await invited.signedIn()).toBeNull()
  expect(await (await signIn('otherIdentity')).signedIn()).toMatchObject({ workspaces: [{ role: 'admin' }] })

  // An answer works only in the browser that asked for it, with its own code, and once.
  const [first, second] = [await begin('new'), await begin('new')]
  const finish = async (visitor, callback) => unwrap(await visitor.step('finishSso', callback))
  const again = createVisitor(t.studio)
  again.headers.set('cookie', first.visitor.headers.get('cookie'))
  expect(await finish(stranger, first.callback)).toEqual({ problem: 'expired' })
  expect(await finish(second.visitor, first.callback)).toEqual({ problem: 'expired' })
  expect(await finish(first.visitor, { ...first.callback, code: second.callback.code })).toEqual({ problem: 'failed' })
  expect(await finish(first.visitor, first.callback)).toEqual({ goTo: '/account' })
  expect(await finish(again, first.callback)).toEqual({ problem: 'failed' })
})

test('linking ends an account’s password, and requiring the provider ends everyone’s', async () => {
  const { t, sso, provider, signIn } = await setUp()
  provider.open(t.studio.settings.url)
  const guest = createVisitor(t.studio)
  const [linked, unlinked] = [await join(t.studio, t.admin, 'member'), await join(t.studio, t.admin, 'member')]
  const resetToken = async ({ id }) => tokenOf((await t.call(t.admin, 'createResetLink', { id })).link)
  const [linkedReset, unlinkedReset] = [await resetToken(linked), await resetToken(unlinked)]

  const owner = await signIn('owner', verified(linked.email))
  expect(await owner.signedIn()).toMatchObject({ user: { id: linked.id } })
  expect(await linked.signedIn()).toBeNull()
  expect(await guest.step('signIn', { email: linked.email, password: PASSWORD })).toMatchObject({ status: 401 })
  expect(await guest.step('completeReset', { token: linkedReset, password: PASSWORD })).toMatchObject({ status: 404 })
  await expect(resetToken(linked)).rejects.toThrow('signs in with single sign-on')
  await expect(createOperatorResetLink(t.studio, linked.email)).rejects.toThrow('signs in with single sign-on')

  sso.required = true
  const closed = { status: 403, error: { message: expect.stringContaining('requires single sign-on') } }
  expect(await unlinked.signedIn()).toBeNull()
  expect(await owner.signedIn()).not.toBeNull()
  expect(await authenticateApiKey(t.studio, t.apiKey)).not.toBeNull()
  expect(await guest.step('signIn', { email: unlinked.email, password: PASSWORD })).toMatchObject(closed)
  expect(await guest.step('requestReset', { email: unlinked.email })).toMatchObject(closed)
  expect(await guest.step('completeReset', { token: unlinkedReset, password: PASSWORD })).toMatchObject(closed)
  const token = tokenOf((await t.call(t.admin, 'createInvitation', { email: 'invited@example.com' })).link)
  expect(await guest.step('acceptInvitation', { token, name: 'A', password: PASSWORD })).toMatchObject({ status: 401 })

  const { link } = await createOperatorSignInLink(t.studio, unlinked.email)
  unwrap(await guest.step('signInByLink', { token: tokenOf(link) }))
  expect(await guest.signedIn()).toMatchObject({ user: { id: unlinked.id } })
  expect(await t.studio.db.auditEntry.findMany({ where: { subjectId: unlinked.id } })).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ action: 'account.sign_in_link_created', via: 'host' }),
      expect.objectContaining({ action: 'account.signed_in', details: { byOperatorLink: true } }),
    ]),
  )

  // Without a provider, a reset link gives a linked account a password again.
  t.studio.settings.sso = undefined
  unwrap(await guest.step('completeReset', { token: await resetToken(linked), password: PASSWORD }))
  unwrap(await guest.step('signIn', { email: linked.email, password: PASSWORD }))
})
