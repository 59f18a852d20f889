import { expect, test } from 'vitest'
import { DAY, later, MINUTE } from '@/lib/base/time'
import { standingOf } from './session-rules'

const createdAt = new Date('2027-03-01T08:00:00Z')

test.each([
  ['password', 'off', 'none', 29 * DAY, 'open'],
  ['password', 'optional', 'none', 29 * DAY, 'open'],
  ['password', 'required', 'none', 0, 'ended'],
  ['password', 'required', 'passed', 0, 'ended'],
  ['sso', 'required', 'none', DAY - 1, 'open'],
  ['sso', 'optional', 'passed', DAY, 'ended'],
  ['host', 'required', 'none', DAY - 1, 'open'],
  ['host', 'required', 'none', DAY, 'ended'],
  ['host', 'off', 'none', 29 * DAY, 'open'],
  ['password', 'off', 'owed', 0, 'awaits_code'],
  ['sso', 'required', 'owed', 0, 'awaits_code'],
  ['host', 'off', 'owed', 10 * MINUTE - 1, 'awaits_code'],
  ['password', 'off', 'owed', 10 * MINUTE, 'ended'],
  ['password', 'off', 'passed', 29 * DAY, 'open'],
] as const)('by %s, single sign-on %s, second factor %s, after %d ms: %s', (method, sso, factor, age, standing) => {
  const session = { method, createdAt, hasSecondFactor: factor !== 'none', passedSecondFactor: factor === 'passed' }
  const settings = sso === 'off' ? undefined : { required: sso === 'required' }
  expect(standingOf(session, settings, later(createdAt, age))).toBe(standing)
})
