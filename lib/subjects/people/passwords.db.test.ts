import { expect, onTestFinished, test, vi } from 'vitest'
import type { Actor } from '@/lib/base/actor'
import { HOUR } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { ATTEMPTS, throttle } from '@/lib/subjects/auth/throttle'
import { startMailbox } from '@/test/receivers'
import { createTestStudio } from '@/test/studio'
import { createVisitor, join, PASSWORD, tokenOf, unwrap } from '@/test/visitor'
import { createOperatorResetLink } from './operator'
import { passwordAttempts } from './sign-in'

const NEW_PASSWORD = 'a brand new password'

async function passwordsThatWork(studio: Studio, email: string) {
  const working = []
  for (const password of [PASSWORD, NEW_PASSWORD]) {
    if ((await createVisitor(studio).step('signIn', { email, password })).ok) working.push(password)
  }
  return working
}

function reset(studio: Studio, link: string) {
  return createVisitor(studio).step('completeReset', { token: tokenOf(link), password: NEW_PASSWORD })
}

/** Uses up the attempts that wrong passwords would, without the time that checking them takes. */
async function failToSignIn(studio: Studio, email: string, address = '192.0.2.1') {
  const counters = passwordAttempts({ headers: createVisitor(studio, address).headers, locale: 'en' }, email)
  for (let count = 0; count < ATTEMPTS.passwordFromAddress; count++) await throttle(studio, counters)
}

test('a change needs the present password, and ends other sessions and open links', async () => {
  const t = await createTestStudio()
  const member = await join(t.studio, t.admin, 'member')
  const phone = createVisitor(t.studio)
  await phone.step('signIn', { email: member.email, password: PASSWORD })
  const { link } = await t.call(t.admin, 'createResetLink', { id: member.id })

  expect(await member.step('changePassword', { currentPassword: 'a guess', newPassword: NEW_PASSWORD })).toMatchObject({
    error: { field: 'currentPassword' },
  })
  unwrap(await member.step('changePassword', { currentPassword: PASSWORD, newPassword: NEW_PASSWORD }))
  expect(await member.signedIn()).not.toBeNull()
  expect(await phone.signedIn()).toBeNull()
  expect(await reset(t.studio, link)).toMatchObject({ status: 404 })
  expect(await passwordsThatWork(t.studio, member.email)).toEqual([NEW_PASSWORD])
})

test('a reset is emailed in the person’s language, works once, and signs every other browser out', async () => {
  const { url, emails: inbox, close } = await startMailbox()
  onTestFinished(close)
  const t = await createTestStudio({ settings: { smtp: { url, from: 'studio@example.com' } } })
  const member = await join(t.studio, t.admin, 'member')
  await member.step('updateProfile', { locale: 'fr' })
  const ask = (email: string) => createVisitor(t.studio).step('requestReset', { email })

  expect(await ask('nobody@example.com')).toEqual(await ask(member.email.toUpperCase()))
  await expect.poll(() => inbox).toMatchObject([{ to: [{ address: member.email }] }])
  expect(inbox[0]?.subject).toContain('mot de passe')
  const link = inbox[0]?.text?.match(/http\S+/)?.[0] as string
  expect(await member.signedIn()).not.toBeNull()
  await failToSignIn(t.studio, member.email)

  expect(await reset(t.studio, link)).toMatchObject({ ok: true, cookies: [{ httpOnly: true }] })
  expect(await reset(t.studio, link)).toMatchObject({ status: 404 })
  expect(await member.signedIn()).toBeNull()
  expect(await passwordsThatWork(t.studio, member.email)).toEqual([NEW_PASSWORD])

  await ask('nobody@example.com')
  await ask('nobody@example.com')
  expect(await ask('nobody@example.com')).toMatchObject({ status: 429 })
})

test('with no mail server, the person is sent to an admin, whose link lasts two hours', async () => {
  const t = await createTestStudio()
  const { id, email } = await join(t.studio, t.admin, 'member')
  expect(await createVisitor(t.studio).step('requestReset', { email })).toMatchObject({
    error: { message: expect.stringContaining('Ask an admin') },
  })
  const stale = await t.call(t.admin, 'createResetLink', { id })
  await t.jump(2 * HOUR)
  expect(await reset(t.studio, stale.link)).toMatchObject({ status: 404 })
  unwrap(await reset(t.studio, (await t.call(t.admin, 'createResetLink', { id })).link))
  expect(await passwordsThatWork(t.studio, email)).toEqual([NEW_PASSWORD])
})

test('an admin’s link cannot open another workspace, but the operator’s can', async () => {
  const t = await createTestStudio()
  const member = await join(t.studio, t.admin, 'member')
  const earlier = await t.call(t.admin, 'createResetLink', { id: member.id })
  const { link } = await t.call(await t.addWorkspace('other'), 'createInvitation', { email: member.email })
  await member.step('acceptInvitation', { token: tokenOf(link) })

  await expect(t.call(t.admin, 'createResetLink', { id: member.id })).rejects.toThrow('another workspace')
  expect(await reset(t.studio, earlier.link)).toMatchObject({ status: 404 })
  expect(await reset(t.studio, (await createOperatorResetLink(t.studio, member.email)).link)).toMatchObject({
    ok: true,
  })
})

test('a new password lifts the sign-in lock of its account, from every client, and of no other', async () => {
  const t = await createTestStudio()
  const email = 'locked@example.com'
  const signIn = (address: string, who = email) =>
    createVisitor(t.studio, address).step('signIn', { email: who, password: NEW_PASSWORD })
  await failToSignIn(t.studio, 'other@example.com')
  await failToSignIn(t.studio, email)
  const { id } = await join(t.studio, t.admin, 'member', email)
  expect(await passwordsThatWork(t.studio, email)).toEqual([PASSWORD])

  await failToSignIn(t.studio, email, '192.0.2.7')
  const { link } = await t.call(t.admin, 'createResetLink', { id })
  expect(await signIn('192.0.2.7')).toMatchObject({ status: 429 })
  unwrap(await reset(t.studio, link))
  expect(await signIn('192.0.2.7')).toMatchObject({ ok: true })

  for (let client = 0; client < ATTEMPTS.passwordOfAccount / ATTEMPTS.passwordFromAddress; client++) {
    await failToSignIn(t.studio, email, `198.51.100.${client}`)
  }
  expect(await signIn('192.0.2.8')).toMatchObject({ status: 429 })
  unwrap(await reset(t.studio, (await createOperatorResetLink(t.studio, email)).link))
  expect(await signIn('192.0.2.8')).toMatchObject({ ok: true })
  expect(await signIn('192.0.2.1', 'other@example.com')).toMatchObject({ status: 429 })
})

test('a former member who is invited back joins by an admin’s link, which opens no account in use elsewhere', async () => {
  const t = await createTestStudio()
  const outsider = await t.addWorkspace('other')
  const { id, email } = await join(t.studio, t.admin, 'member')
  await t.call(t.admin, 'removeMember', { id })
  const invite = (admin: Actor) => t.call(admin, 'createInvitation', { email, role: 'viewer' })
  const help = (admin: Actor, invitation: { id: string }) =>
    t.call(admin, 'createInvitationResetLink', { id: invitation.id })
  const resetBy = async ({ link }: { link: string }) =>
    unwrap(await createVisitor(t.studio).step('readInvitation', { token: tokenOf(link) })).resetBy
  const askOperator = `studio reset-password ${email}`

  const foreign = await invite(outsider)
  expect(foreign.blocked.resetPassword).toContain(askOperator)
  expect(await resetBy(foreign)).toBe('operator')
  await expect(help(outsider, foreign)).rejects.toThrow(askOperator)
  const first = await invite(t.admin)
  await expect(help(t.admin, first)).rejects.toThrow(askOperator)
  await t.call(outsider, 'revokeInvitation', { id: foreign.id })

  const early = await help(t.admin, first)
  const browser = createVisitor(t.studio)
  await browser.step('signIn', { email, password: PASSWORD })
  await expect(help(t.admin, first)).rejects.toThrow(askOperator)
  expect(await reset(t.studio, early.link)).toMatchObject({ status: 404 })
  await browser.step('signOut', {})

  await t.call(t.admin, 'revokeInvitation', { id: first.id })
  const second = await invite(t.admin)
  expect(await reset(t.studio, early.link)).toMatchObject({ status: 404 })
  expect(second).toMatchObject({ hasAccount: true, blocked: { resetPassword: null } })
  expect(await resetBy(second)).toBe('admin')

  const { link } = await help(t.admin, second)
  const { workspace } = await t.call(t.admin, 'getMe', {})
  expect(unwrap(await browser.step('readReset', { token: tokenOf(link) }))).toEqual({ email, joins: workspace.name })
  expect(unwrap(await reset(t.studio, link))).toEqual({ workspace: workspace.slug })
  expect(await t.call(t.admin, 'getMember', { id })).toMatchObject({ role: 'viewer' })
  expect((await t.call(t.admin, 'listInvitations', {})).items).toEqual([])
  expect((await t.call(t.admin, 'listAudit', { subjectId: id, limit: 3 })).items).toMatchObject([
    { action: 'account.password_reset' },
    { action: 'member.joined' },
    { action: 'account.reset_link_created', authorId: t.admin.userId },
  ])
  expect(await passwordsThatWork(t.studio, email)).toEqual([NEW_PASSWORD])
})

test('an admin who uses a reset link just as its person joins another workspace does not get in there', async () => {
  const t = await createTestStudio()
  const { id, email } = await join(t.studio, t.admin, 'member')
  const { link } = await t.call(t.admin, 'createResetLink', { id })
  const outsider = await t.addWorkspace('other')
  const token = tokenOf((await t.call(outsider, 'createInvitation', { email })).link)
  const { password } = await t.studio.auth.$context
  const { verify } = password
  vi.spyOn(password, 'verify').mockImplementationOnce(async (attempt) => {
    unwrap(await reset(t.studio, link))
    return verify(attempt)
  })

  expect(await createVisitor(t.studio).step('acceptInvitation', { token, password: PASSWORD })).toMatchObject({
    status: 409,
  })
  expect((await t.call(outsider, 'listMembers', {})).items).toHaveLength(1)
})
