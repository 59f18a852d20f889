import { expect, test } from 'vitest'
import { findRare } from './rare'

const RUNS = ['abcdef', 'abcdeg', 'bcdefg']

test.each([
  ['a word that is not there', 'abz', 'z'],
  ['one word', 'z', ''],
  ['words that meet', 'abcdef', ''],
  ['few words that never meet', 'afg', ''],
  ['many words that never meet', 'bafcdge', 'afg'],
])('a search tests first what rules a block out: %s', async (_case, search, rare) => {
  const areMatched = async (sets: string[][]) =>
    sets.map((words) => RUNS.some((run) => words.every((word) => run.includes(word))))
  expect((await findRare([...search], areMatched)).join('')).toBe(rare)
})
