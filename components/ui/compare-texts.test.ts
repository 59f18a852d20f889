import { range } from 'es-toolkit'
import { expect, test } from 'vitest'
import { compareTexts } from './compare-texts'

const removedFrom = (before, after) =>
  compareTexts(before, after).flatMap(({ kind, text }) => (kind === 'removed' ? text : []))
const lines = (word, count) => range(count).map((line) => `${word}${line} `.repeat(10))

test('texts are compared by word, then by line, then as wholes, as they differ more', () => {
  expect(removedFrom('3 tickets are open', '4 tickets are open')).toEqual(['3'])
  const [before, after] = [lines('a', 100).join('\n'), lines('b', 100).join('\n')]
  expect(removedFrom(`Title\n${before}`, `Title\n${after}`)).toEqual([`${before}\n`])
  const [long, other] = [lines('a', 1000), lines('b', 1000)].map((each) => `Title\n${each.join('\n')}`)
  expect(removedFrom(long, other)).toEqual([`${long}\n`])
})
