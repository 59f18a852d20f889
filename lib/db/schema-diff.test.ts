import { expect, test } from 'vitest'
import { migrationFiles } from './migrate'
import { diffSchema } from './schema-diff'

test('the migrations build exactly the Prisma schema', async () => {
  expect(await diffSchema(migrationFiles())).toBeNull()
})

test('what the migrations lack is found', async () => {
  expect(await diffSchema([])).toContain('CREATE TABLE "workspaces"')
})
