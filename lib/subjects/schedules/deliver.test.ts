import { range } from 'es-toolkit'
import { expect, test } from 'vitest'
import { parseInput } from '@/lib/base/input'
import { deliverSchema, mergeDeliver } from './deliver-schemas'
import { whyNoNews } from './news'

const read = (emails: string | string[]) => parseInput(deliverSchema, { emails })?.emails

test.each([
  [[' Ann@Example.com ', 'ann@example.com', 'bob+x@example.org']],
  ['ann@example.com, bob+x@example.org,'],
  ['ann@example.com\tbob+x@example.org\r\n'],
  ['Lee, Ann <ann@example.com>; "Bob (Ops), Jr" <bob+x@example.org>'],
  ["'ann@example.com' <ann@example.com>; mailto:bob+x@example.org."],
  [['ann@example.com; Bob <mailto:bob+x@example.org>', '']],
])('addresses pasted as %j are read', (emails) => {
  expect(read(emails)).toEqual(['ann@example.com', 'bob+x@example.org'])
})

test.each([
  ['ann@example.com, bob', '“bob” is not an email address'],
  ['bob, ann@example.com', '“bob” is not an email address'],
  ['ann@example', '“ann@example” is not an email address'],
  ['ann@example.com\r\nBcc: eve@example.com', '“bcc:” is not an email address'],
  [
    range(51)
      .map((n) => `a${n}@example.com`)
      .join(' '),
    'at most 50 addresses',
  ],
])('%j is refused', (emails, message) => {
  expect(() => read(emails)).toThrow(message)
})

test('a schedule with no recipient delivers to nobody', () => {
  expect(parseInput(deliverSchema, { emails: ' ', webhookIds: [], when: 'news' })).toBeNull()
})

test('a second tab undoes no recipient that the first added or removed', () => {
  const to = (...emails: string[]) => ({ emails, webhookIds: [], when: 'always' as const })
  expect(mergeDeliver(to('a', 'b', 'd'), to('a', 'b'), to('b', 'c'))).toEqual(to('b', 'c', 'd'))
  expect(mergeDeliver(to('b'), null, to('a'))).toEqual(to('a', 'b'))
  expect(mergeDeliver(null, null, to('a'))).toEqual(to('a'))
  expect(mergeDeliver(to('a'), to('a', 'b'), to('b'))).toBeNull()
})

test.each([
  [{ builtin: true, nothingNew: true }, 'other', 'nothing_new'],
  [{ builtin: true }, 'same', null],
  [{ builtin: true, empty: true }, 'other', 'empty'],
  [{ empty: true }, undefined, 'empty'],
  [{}, 'same', 'unchanged'],
  [{}, 'other', null],
  [{}, undefined, null],
])('a result with %j after one that hashed to %s is withheld for: %s', (facts, lastHash, expected) => {
  expect(whyNoNews({ builtin: false, nothingNew: false, empty: false, hash: 'same', ...facts }, lastHash)).toBe(
    expected,
  )
})
