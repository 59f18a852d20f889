import { expect, onTestFinished, test } from 'vitest'
import type { Studio } from '@/lib/core/studio'
import { HOUR } from '@/lib/core/time'
import { startMailbox } from '@/lib/testing/receivers'
import { createTestStudio } from '@/lib/testing/studio'
import { createVisitor, join, PASSWORD, tokenOf, unwrap } from '@/lib/testing/visitor'
import { createOperatorResetLink } from './passwords'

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
