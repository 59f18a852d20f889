import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PACKAGE_ROOT } from '@/lib/settings/root'
import { SEALED_COLUMNS, VOIDED } from './sealed'

function filesIn(folder: string): [name: string, text: string][] {
  const root = join(PACKAGE_ROOT, folder)
  return readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(ts|prisma)$/.test(name) && !/\.test\.ts$|generated/.test(name))
    .map((name) => [name, readFileSync(join(root, name), 'utf8')])
}

test('a change of STUDIO_SECRET knows every sealed column', () => {
  const models = filesIn('prisma/models').flatMap(([, text]) => text.match(/^model [\s\S]*?^}/gm) ?? [])
  const inModels = models.flatMap((model) => {
    const table = /@@map\("(\w+)"\)/.exec(model)[1]
    return table in VOIDED ? [] : [...model.matchAll(/^ +(sealed\w*) /gm)].map(([, column]) => `${table}.${column}`)
  })
  const listed = Object.entries(SEALED_COLUMNS).flatMap(([table, columns]) => columns.map((name) => `${table}.${name}`))
  expect(listed.toSorted(), 'Add the column to lib/db/sealed.ts').toEqual(inModels.toSorted())
})

test('nothing else derives a key from STUDIO_SECRET', () => {
  const users = filesIn('lib').flatMap(([name, text]) => (/settings\.secret\b/.test(text) ? name : []))
  expect(users.toSorted(), 'Say in lib/db/sealed.ts what a change of the secret does with it').toEqual([
    'api/idempotency.ts',
    'db/open.ts',
    'server/services.ts',
    'subjects/auth/auth.ts',
    'workflows/operations/backup.ts',
    'workflows/operations/restore.ts',
    'workflows/operations/rotate.ts',
  ])
})
