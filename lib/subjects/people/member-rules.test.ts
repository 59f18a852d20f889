import { expect, test } from 'vitest'
import { inWords } from '@/lib/base/refusal'
import { adminMayReset, resetRefusal } from './member-rules'
import type { AccountAccess } from './sql'

const stranger: AccountAccess = {
  id: 'id',
  name: 'Name',
  email: 'name@example.com',
  isMember: false,
  wasRemoved: false,
  isInvited: false,
  isMemberElsewhere: false,
  isInvitedElsewhere: false,
  isSignedIn: false,
  providerIds: [],
}
const member = { ...stranger, isMember: true, isSignedIn: true }
const invitedBack = { ...stranger, wasRemoved: true, isInvited: true }

test.each([
  ['a member', true, member],
  ['a member who is invited elsewhere', true, { ...member, isInvitedElsewhere: true }],
  ['a member of two workspaces', false, { ...member, isMemberElsewhere: true }],
  ['a former member who is invited back', true, invitedBack],
  ['a former member who is not invited', false, { ...invitedBack, isInvited: false }],
  ['an invited person who never was a member', false, { ...invitedBack, wasRemoved: false }],
  ['a former member who belongs elsewhere', false, { ...invitedBack, isMemberElsewhere: true }],
  ['a former member who is invited elsewhere too', false, { ...invitedBack, isInvitedElsewhere: true }],
  ['a former member who is signed in', false, { ...invitedBack, isSignedIn: true }],
])('an admin may reset the password of %s: %s', (_, allowed, account) => {
  expect(adminMayReset(account)).toBe(allowed)
})

test('a refusal says who can help instead, and not where else an invited person belongs', () => {
  const words = (account: AccountAccess, canEmail: boolean) =>
    inWords(resetRefusal(account, { smtp: canEmail ? { url: '', from: '' } : undefined }), 'en')
  const elsewhere = { ...invitedBack, isMemberElsewhere: true }
  expect(words(elsewhere, false)).toContain('studio reset-password name@example.com')
  expect(words(elsewhere, true)).toContain('Forgot your password?')
  expect(words(elsewhere, false)).toBe(words({ ...invitedBack, isSignedIn: true }, false))
})
