import { expect, test } from 'vitest'
import { createSecretBox } from '@/lib/base/secret-box'
import { createAuth } from '@/lib/subjects/auth/auth'
import { ATTEMPTS } from '@/lib/subjects/auth/throttle'
import { appCode } from '@/test/authenticator'
import { createTestStudio } from '@/test/studio'
import { createVisitor, join, PASSWORD, tokenOf, unwrap, type Visitor } from '@/test/visitor'
import { startDeviceLogin } from './device-login'
import { createOperatorSignInLink, resetSecondFactorAsOperator } from './operator'

async function enrol(visitor: Visitor) {
  const { uri } = unwrap(await visitor.step('beginSecondFactor', { password: PASSWORD }))
  const key = new URL(uri).searchParams.get('secret')
  const first = appCode(key)
  return { key, first, ...unwrap(await visitor.step('confirmSecondFactor', { code: first })) }
}

async function givePassword(studio, email: string) {
  const visitor = createVisitor(studio)
  unwrap(await visitor.step('signIn', { email, password: PASSWORD }))
  return visitor
}

test('every way in ends at the code, which works once and outlives a new STUDIO_SECRET', async () => {
  const t = await createTestStudio()
  const { db } = t.studio
  const person = await join(t.studio, t.admin, 'admin')
  const { email } = person
  const otherBrowser = await givePassword(t.studio, email)
  expect(await person.step('beginSecondFactor', { password: 'wrong' })).toMatchObject({ error: { field: 'password' } })
  const { key, first, codes } = await enrol(person)
  expect(new Set(codes).size).toBe(10)
  expect(JSON.stringify(await db.twoFactor.findMany())).not.toMatch(new RegExp([key, ...codes].join('|')))
  expect(await person.signedIn()).not.toBeNull()
  expect(unwrap(await otherBrowser.step('readChallenge', {}))).toBeNull()
  expect(await otherBrowser.signedIn()).toBeNull()

  const [byReset, byLink] = [createVisitor(t.studio), createVisitor(t.studio)]
  const reset = await t.call(t.admin, 'createResetLink', { id: person.id })
  unwrap(await byReset.step('completeReset', { token: tokenOf(reset.link), password: PASSWORD }))
  unwrap(await byLink.step('signInByLink', { token: tokenOf((await createOperatorSignInLink(t.studio, email)).link) }))
  const byPassword = await givePassword(t.studio, email)
  const token = tokenOf((await t.call(await t.addWorkspace('other'), 'createInvitation', { email })).link)
  const device = {
    code: (await startDeviceLogin(t.studio, '192.0.2.1', 'cli')).user_code,
    workspace: t.admin.workspaceSlug,
  }
  for (const visitor of [byReset, byLink, byPassword]) {
    expect(unwrap(await visitor.step('readChallenge', {}))).toEqual({ email })
    const answers = [
      await visitor.perform(t.admin.workspaceSlug, 'getMe', {}),
      await visitor.step('acceptInvitation', { token, password: PASSWORD }),
      await visitor.step('approveDevice', device),
      await visitor.step('beginSecondFactor', { password: PASSWORD }),
      await visitor.step('changePassword', { currentPassword: PASSWORD, newPassword: PASSWORD }),
    ]
    expect(answers.map(({ status }) => status)).toEqual([401, 401, 401, 401, 401])
  }

  expect((await byReset.step('answerChallenge', { code: first })).error.message).toContain('already been used')
  const code = appCode(key, 1).replace(/^.../, '$& ')
  const race = await Promise.all([byReset, byLink].map((visitor) => visitor.step('answerChallenge', { code })))
  expect(race.filter(({ ok }) => ok)).toHaveLength(1)
  unwrap(await byPassword.step('answerChallenge', { code: ` ${codes[0].toUpperCase().replaceAll('-', ' ')}` }))
  expect(unwrap(await byPassword.step('readSecurity', {})).recoveryCodesLeft).toBe(9)
  expect(await byPassword.step('renewRecoveryCodes', { password: PASSWORD, code: codes[0] })).toMatchObject({
    status: 400,
  })
  const renewed = unwrap(await byPassword.step('renewRecoveryCodes', { password: PASSWORD, code: codes[1] })).codes

  const settings = { ...t.studio.settings, secret: 'another secret of at least 32 characters' }
  const rotated = { ...t.studio, settings, secrets: createSecretBox(settings.secret) }
  rotated.auth = createAuth(rotated)
  const { sealed } = await db.secondFactorKey.findFirstOrThrow()
  await db.secondFactorKey.updateMany({ data: { sealed: rotated.secrets.seal(t.studio.secrets.open(sealed)) } })
  await db.throttle.deleteMany()
  unwrap(await (await givePassword(rotated, email)).step('answerChallenge', { code: appCode(key) }))
  unwrap(await (await givePassword(rotated, email)).step('answerChallenge', { code: renewed[0] }))

  const guesser = await givePassword(rotated, email)
  for (const old of codes.slice(-ATTEMPTS.codeOfAccount)) {
    expect(await guesser.step('answerChallenge', { code: old })).toMatchObject({ status: 400 })
  }
  expect(await (await givePassword(rotated, email)).step('answerChallenge', { code: renewed[1] })).toMatchObject({
    status: 429,
  })
})

test('a workspace that requires a second factor is shut without one, and a lost one is reset', async () => {
  const t = await createTestStudio()
  const slug = t.admin.workspaceSlug
  const [admin, member] = [await join(t.studio, t.admin, 'admin'), await join(t.studio, t.admin, 'admin')]
  const require = () => admin.perform(slug, 'updateSignInPolicy', { requireSecondFactor: true })
  expect(await require()).toMatchObject({ status: 409 })
  const { codes } = await enrol(admin)
  expect(unwrap(await require())).toMatchObject({ requireSecondFactor: true, membersWithoutSecondFactor: 2 })

  const { user_code: code } = await startDeviceLogin(t.studio, '192.0.2.1', 'cli')
  expect(await member.perform(slug, 'createKey', { name: 'key' })).toMatchObject({ status: 403 })
  expect(await member.step('approveDevice', { code, workspace: slug })).toMatchObject({ status: 403 })
  expect(await member.step('createWorkspace', { name: 'Another' })).toMatchObject({ status: 403 })
  await enrol(member)
  unwrap(await member.perform(slug, 'getMe', {}))

  const reset = (id: string) => admin.perform(slug, 'resetSecondFactor', { id })
  const waiting = await givePassword(t.studio, member.email)
  expect(await reset(admin.id)).toMatchObject({ status: 403 })
  unwrap(await reset(member.id))
  unwrap(await reset(member.id))
  expect([await member.signedIn(), await waiting.signedIn()]).toEqual([null, null])

  const back = await givePassword(t.studio, member.email)
  await enrol(back)
  unwrap(await back.step('createWorkspace', { name: 'Another' }))
  expect((await reset(member.id)).error.message).toContain(`studio reset-second-factor ${member.email}`)
  expect(await resetSecondFactorAsOperator(t.studio, member.email)).toBe(true)
  const where = { workspaceId: t.admin.workspaceId, action: 'account.second_factor_reset' }
  expect((await t.studio.db.auditEntry.findMany({ where })).map(({ via }) => via).sort()).toEqual(['dashboard', 'host'])

  unwrap(await admin.step('turnOffSecondFactor', { password: PASSWORD, code: codes[0] }))
  expect(await admin.signedIn()).toMatchObject({ workspaces: [{ needsSecondFactor: true }] })
})
