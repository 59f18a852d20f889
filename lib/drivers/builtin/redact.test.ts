import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createRedact } from './redact'

const settings = { secret: 'the-secret-of-this-studio' }
const reference = (name: string) => `\${${name}}`

test('hides a referenced value as it is, inside JSON and inside an address', () => {
  const secrets = fc.string({ unit: 'grapheme', minLength: 12 }).filter((text) => text === text.trim())
  fc.assert(
    fc.property(secrets, (secret) => {
      const redact = createRedact(settings, [{ command: 'run', args: [reference('KEY')] }], { KEY: secret })
      expect(redact(secret)).toBe('[redacted]')
      expect(redact(JSON.stringify(secret).slice(1, -1))).toBe('[redacted]')
      expect(redact(encodeURIComponent(secret))).toBe('[redacted]')
    }),
    { seed: 1 },
  )
})

test('hides a credential written in the file, and leaves ordinary settings alone', () => {
  const redact = createRedact(
    settings,
    [
      { url: 'http://127.0.0.1/mcp', headers: { Authorization: 'Bearer written-token' } },
      { command: 'run', env: { NODE_ENV: 'production', LEVEL: reference('LEVEL') } },
    ],
    { LEVEL: '1' },
  )
  expect(redact('Bearer written-token, production, 1')).toBe('Bearer [redacted], production, 1')
})

test('a masked text holds no secret, reads as redacted, and is unmasked whole', () => {
  const redact = createRedact(settings, [{ command: 'run', args: [reference('LEVEL')] }], { LEVEL: 'info' })
  redact.add(['one "long" key', 'another-long-key'])
  const text = JSON.stringify({ information: 'one "long" key', other: 'another-long-key' })
  const masked = redact.masker('files').mask(text)
  expect(masked).toMatch(/^{"information":"\[redacted:\w+\]","other":"\[redacted:\w+\]"}$/)
  expect(redact(masked)).toBe(redact(text))
  expect(redact.masker('files').unmask(masked)).toBe(text)
  const elsewhere = createRedact({ secret: 'the-secret-of-another' }, [], {})
  elsewhere.add(['another-long-key'])
  expect(elsewhere.masker('files').unmask(masked)).toBeNull()
})
