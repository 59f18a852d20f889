import { expect, test } from 'vitest'
import { trustedAddress } from './sso-rules'

const sso = { domains: ['example.com'] }

test('a verified address in an allowed domain is taken as Studio stores it', () => {
  expect(trustedAddress(sso, { email: ' Name@Example.COM', isVerified: true })).toBe('name@example.com')
  expect(trustedAddress({ domains: [] }, { email: 'name@example.org', isVerified: true })).toBe('name@example.org')
})

test.each([
  ['name@example.com', false, 'unverified'],
  ['', true, 'unverified'],
  ['name@example.com@example.org', true, 'unverified'],
  ['\u212Aey@example.com', true, 'unverified'],
  ['name@sub.example.com', true, 'domain'],
  ['name@notexample.com', true, 'domain'],
  ['name@example.com.example.org', true, 'domain'],
])('%s, verified: %s, is refused as %s', (email, isVerified, problem) => {
  expect(() => trustedAddress(sso, { email, isVerified })).toThrow(expect.objectContaining({ problem }))
})
