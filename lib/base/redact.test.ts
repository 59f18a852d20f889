import { expect, test } from 'vitest'
import { redactorOf } from './redact'

test('no piece of a secret shows while a text is being written', () => {
  // One secret begins with another, one ends as another begins, and one has a space.
  const redact = redactorOf(['XY1234', 'XY123456', 'Z9 876XY'])
  const text = 'a XY123456 b Z9 876XY c XY1234 d'
  for (let length = 0; length <= text.length; length++) {
    expect(redact.unfinished(text.slice(0, length))).not.toMatch(/[X-Z\d]/)
  }
  expect(redact.unfinished(text)).toBe('a [redacted] b [redacted] c [redacted] d')
})
