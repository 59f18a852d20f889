import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { storedSecret } from './data-folder'
import { adoptNextSecret, prepareNextSecret } from './next-secret'

test("an interrupted change of a folder's secret is taken up, and the old secret is kept", () => {
  const dataDir = mkdtempSync(join(tmpdir(), 'studio-secret-'))
  onTestFinished(() => rmSync(dataDir, { recursive: true }))
  const old = storedSecret(dataDir)
  const next = prepareNextSecret(dataDir, undefined)
  expect([storedSecret(dataDir), prepareNextSecret(dataDir, undefined)]).toEqual([old, next])
  expect(() => prepareNextSecret(dataDir, 'another')).toThrow('Finish it first')

  const former = adoptNextSecret(dataDir, new Date('2027-03-01T08:00:00Z'))
  expect([storedSecret(dataDir), readFileSync(former, 'utf8').trim()]).toEqual([next, old])
  expect(prepareNextSecret(dataDir, undefined)).not.toBe(next)
})
