import fc from 'fast-check'
import { expect, test } from 'vitest'
import { hiderOf } from './hide'
import { redactionOf } from './redact'

const VALUE = 'sk-live/é "Z9"+<x>!\n0123456789abcdef'
const ID = '3b241101-e2bb-4255-8caf-4136c566a962'
const hide = hiderOf([VALUE])

test.each([
  ['as it is', VALUE],
  ['in capitals', VALUE.toUpperCase()],
  ['in JSON', JSON.stringify(VALUE).slice(1, -1)],
  ['in JSON twice', JSON.stringify(JSON.stringify(VALUE)).slice(3, -3)],
  ['by json.dumps', 'sk-live/\\u00e9 \\"Z9\\"+<x>!\\n0123456789abcdef'],
  ['by json_encode', 'sk-live\\/\\u00e9 \\"Z9\\"+<x>!\\n0123456789abcdef'],
  ['in an address', encodeURIComponent(VALUE)],
  ['by urllib.parse.quote', 'sk-live/%C3%A9%20%22Z9%22%2B%3Cx%3E%21%0A0123456789abcdef'],
  ['in a form', new URLSearchParams({ k: VALUE }).toString().slice(2)],
  ['in a page', 'sk-live/é &quot;Z9&quot;+&lt;x&gt;!\n0123456789abcdef'],
  ['in base64', Buffer.from(VALUE).toString('base64')],
  ['cut by the agent', VALUE.slice(0, 24)],
])('a value is hidden %s', (_, echo) => {
  expect(hide(`İ saw ${echo}, and ${echo}.`)).toBe('İ saw [redacted], and [redacted].')
})

test('a value cannot be decoded from base64, wherever it was in the encoded text', () => {
  fc.assert(
    fc.property(fc.string(), fc.string(), fc.constantFrom('base64', 'base64url'), (before, after, encoding) => {
      const shown = hide(Buffer.from(before + VALUE + after).toString(encoding)).split('[redacted]')
      expect(shown).toHaveLength(2)
      expect(shown.join('').length).toBeLessThanOrEqual(((before.length + after.length) * 4) / 3 + 7)
    }),
    { seed: 1 },
  )
})

test.each([
  ['postgres://app:p%40ss-w0rd-9@db.example.com/crm', 'p@ss-w0rd-9'],
  ['Bearer tok-0123456789', 'tok-0123456789'],
])('the credential inside %s is hidden by itself', (value, part) => {
  expect(hiderOf([value])(`app was refused with ${part}`)).toBe('app was refused with [redacted]')
})

test('a limit leaves at most three characters of a value', () => {
  for (let kept = 4; kept <= VALUE.length; kept++) {
    expect(hide(`${'.'.repeat(200)}${VALUE.slice(0, kept)}`)).toBe(`${'.'.repeat(200)}[redacted]`)
  }
})

test('text that only begins as a value does is kept, and values that overlap are hidden together', () => {
  const text = 'See https://example.com/docs, or https'
  expect(hiderOf(['https://example.com/hooks/T0001/B0002/0123456789abcdef'])(text)).toBe(text)
  expect(hiderOf(['abcdefgh', 'efghijkl'])('<abcdefghijkl>')).toBe('<[redacted]>')
})

test("an answer keeps Studio's own words, and free JSON loses keys and numbers too", () => {
  const { said } = redactionOf(['succeeded', 'metadata', '12345678'].map((value) => ({ id: ID, value })))
  const report = { status: 'succeeded', result: 'succeeded', cases: [{ metadata: { succeeded: [12345678, 1] } }] }
  expect(said({ kind: 'accepted', report }).report).toEqual({
    status: 'succeeded',
    result: '[redacted]',
    cases: [{ metadata: { '[redacted]': ['[redacted]', 1] } }],
  })
})

test('what goes back to the agent gets back only the values that the agent sent', () => {
  const { held, restore } = redactionOf([{ id: ID, value: VALUE }])
  const sent = { key: `Bearer ${VALUE}`, other: '{{studio.secret.OTHER}}' }
  expect(held(sent).key).toBe(`Bearer [redacted:${ID}]`)
  expect(restore(held(sent))).toEqual(sent)
})
