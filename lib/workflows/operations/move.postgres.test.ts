import { join } from 'node:path'
import { omit } from 'es-toolkit'
import { expect, test } from 'vitest'
import { Prisma } from '@/lib/db/client'
import type { Database } from '@/lib/db/database'
import { openDatabase } from '@/lib/db/open'
import { silentLog } from '@/test/database'
import { fillEmptyTables } from '@/test/fill-tables'
import { runStudio } from '@/test/process'
import { createEmptyStorage, createScratchFolder, fillStudio, reopen } from '@/test/stored-data'
import { createTestStudio } from '@/test/studio'

const CHANGED_BY_RESTORE = ['Workspace', 'Node', 'AuditEntry']

/** Read through Prisma's own list of models, and not as a backup reads. */
async function contentOf({ db, pool }: Pick<Database, 'db' | 'pool'>) {
  const content: Record<string, string[]> = {}
  for (const model of Object.values(Prisma.ModelName)) {
    const delegate = db[`${model[0]?.toLowerCase()}${model.slice(1)}` as 'run']
    content[model] = (await delegate.findMany()).map((row) => JSON.stringify(row)).sort()
  }
  const { rows } = await pool.query(`
    SELECT indexname AS name FROM pg_indexes WHERE schemaname = 'public'
    UNION ALL SELECT conname FROM pg_constraint WHERE contype = 'f' AND connamespace = 'public'::regnamespace`)
  return { ...content, indexesAndKeys: rows.map(({ name }) => name).sort() } as Record<string, string[]>
}

test('the commands move a running embedded Studio to PostgreSQL and back, whole', async () => {
  const embedded = async () => ({ ...(await createEmptyStorage()), databaseUrl: undefined })
  const [first, postgres, last] = [await embedded(), await createEmptyStorage(), await embedded()]
  const t = await createTestStudio({ database: await openDatabase(first, silentLog) })
  await fillStudio(t, t.origin)
  for (const kind of ['a2a', 'http']) await t.addAgent(kind, { kind })
  await fillEmptyTables(t.database.pool)
  // A restore ends built-in jobs, so this one is as it leaves them.
  await t.studio.db.builtinJob.updateMany({ data: { waiting: false } })
  const original = await contentOf(t.database)
  expect(Object.keys(original).filter((model) => original[model].length === 0)).toEqual([])
  const cwd = await createScratchFolder()

  for (const [from, to] of [
    [first, postgres],
    [postgres, last],
  ] as const) {
    const backup = await runStudio({ ...from, cwd }, ['backup', '--json'])
    expect(backup).toMatchObject({ code: 0 })
    const file = join(cwd, JSON.parse(backup.stdout).file)
    const refused = await runStudio({ ...to, secret: undefined }, ['restore', file])
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('set STUDIO_SECRET') })
    expect(await runStudio(to, ['restore', file])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('acme is frozen'),
    })
    const database = await openDatabase(to, silentLog)
    const copied = await contentOf(database).finally(database.close)
    expect(omit(copied, CHANGED_BY_RESTORE)).toEqual(omit(original, CHANGED_BY_RESTORE))
    expect(copied.AuditEntry).toEqual(expect.arrayContaining(original.AuditEntry as string[]))
  }

  const { studio, get } = await reopen(last, t.clock.now())
  expect(studio.signer.jwks).toEqual(t.studio.signer.jwks)
  expect(await get('/api/me', t.apiKey)).toEqual(await t.call(t.admin, 'getMe', {}))
  const { sealedUrl } = await studio.db.alertWebhook.findFirstOrThrow()
  expect(studio.secrets.open(sealedUrl)).toContain(t.origin)
}, 300_000)
