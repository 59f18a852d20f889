import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { migrationFiles } from './migrate'

// A restore migrates and loads in one transaction, in which PostgreSQL refuses a value that was added to an enum.
test('an enum that is given a value is made anew afterwards', () => {
  const sql = migrationFiles()
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n')
  const additions = [...sql.matchAll(/ALTER TYPE (\S+) ADD VALUE/g)]
  const left = additions.filter(({ 1: type, index }) => !sql.includes(`CREATE TYPE ${type}`, index))
  expect(left.map(([statement]) => statement)).toEqual([])
})
