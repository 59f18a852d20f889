import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { createSecretBox } from '@/lib/base/secret-box'
import { HOUR, later, MINUTE, SECOND } from '@/lib/base/time'
import { hasTable, migrate, pendingMigrations } from '@/lib/db/migrate'
import { connectDatabase, type DatabaseSettings, openDatabase } from '@/lib/db/open'
import { rememberSecret } from '@/lib/db/secret-check'
import { createTestStorage, silentLog } from '@/test/database'
import { startReceiver } from '@/test/receivers'
import {
  createEmptyStorage,
  createScratchFolder,
  createStoredStudio,
  fillStudio,
  reopen,
  transferOf,
} from '@/test/stored-data'
import { takeBackup } from './backup'
import { restoreBackup } from './restore'

async function backUp(storage: DatabaseSettings, now?: Date) {
  return (await takeBackup(transferOf(storage, now), join(await createScratchFolder(), 'backup.gz'))).file
}

function rewrite(file: string, change: (text: string) => string) {
  return gzipSync(change(gunzipSync(readFileSync(file)).toString()))
}

test('a copy of a running Studio starts no job, catches nothing up, and sends the alerts that were owed', async () => {
  const receiver = await startReceiver()
  onTestFinished(receiver.close)
  receiver.statuses.push(...Array(20).fill(503))
  // A restore queues by the host's clock, so the test's stays close to it.
  const { t, storage } = await createStoredStudio(new Date(Math.floor(Date.now() / MINUTE) * MINUTE + 30 * SECOND))
  await fillStudio(t, receiver.origin)
  await t.advance(2 * MINUTE + 20 * SECOND)
  await expect.poll(() => receiver.requests.length).toBeGreaterThan(0)
  const takenAt = t.clock.now()
  expect(await t.studio.db.run.count({ where: { state: 'planned' } })).toBe(1)
  const { id: runId, agentId } = await t.studio.db.run.findFirstOrThrow({ where: { state: 'succeeded' } })
  await t.studio.db.builtinJob.create({ data: { runId, agentId, request: {}, reservedTokens: 500 } })
  const file = await backUp(storage, takenAt)
  expect(statSync(file).mode & 0o777).toBe(0o600)

  const target = await createEmptyStorage()
  const now = later(takenAt, HOUR)
  expect(await restoreBackup(transferOf(target, now), file)).toMatchObject({ workspaces: ['acme'], leftOut: [] })
  const copy = await reopen(target, now)
  const { db } = copy.studio
  expect(await copy.get('/api/workspace', t.apiKey)).toMatchObject({
    freeze: { at: takenAt.toISOString(), by: 'Operator', until: null, note: expect.stringContaining('Restored') },
  })
  expect(await copy.get('/api/runs/totals', t.apiKey)).toMatchObject({
    states: (await t.call(t.admin, 'getRunTotals', {})).states,
  })
  const owed = await db.alertMessage.findFirstOrThrow({ where: { state: 'pending', webhookId: { not: null } } })

  expect(await db.builtinJob.findMany()).toMatchObject([{ runId, abandoned: true }])

  receiver.statuses.length = 0
  await copy.startEngine()
  await copy.advance(2 * MINUTE)
  await expect.poll(() => db.alertMessage.findUnique({ where: { id: owed.id } })).toMatchObject({ state: 'sent' })
  await expect.poll(() => db.run.findUnique({ where: { id: runId } })).toMatchObject({ tokens: 500 })
  const since = await db.run.findMany({ where: { dueAt: { gt: takenAt } }, orderBy: { dueAt: 'asc' } })
  expect(since[0]).toMatchObject({ scheduledFor: later(takenAt, 10 * SECOND), reason: 'frozen' })
  expect(since.filter(({ attemptCount }) => attemptCount > 0)).toEqual([])
})

test('a run that was waiting at the backup starts in the copy only if it is manual, and its agent honours keys', async () => {
  const { t, storage } = await createStoredStudio(new Date(Math.floor(Date.now() / MINUTE) * MINUTE + 30 * SECOND))
  await t.addSchedule(await t.addAgent('guarded', { approvalMode: 'all' }))
  await t.advance(31 * SECOND)
  expect(await t.studio.db.run.findMany()).toMatchObject([{ state: 'pending_approval' }])
  await t.addAgent('plain', { approvalMode: 'all', kind: 'http' })
  await t.addAgent('keyed', { approvalMode: 'all', kind: 'http', honoursKey: true })
  for (const name of ['guarded', 'plain', 'keyed']) await t.call(t.admin, 'executeAgent', { name, input: {} })
  const target = await createEmptyStorage()
  await restoreBackup(transferOf(target, t.clock.now()), await backUp(storage, t.clock.now()))
  const copy = await reopen(target, t.clock.now())
  const [cancelled, kept] = [{ state: 'cancelled', reason: 'frozen' }, { state: 'pending_approval' }]
  expect(await copy.studio.db.run.findMany({ orderBy: { id: 'asc' } })).toMatchObject([
    cancelled,
    kept,
    cancelled,
    kept,
  ])
})

test('a backup taken during writes holds whole transactions, and all that came before it', async () => {
  const storage = await createTestStorage()
  const { pool, close } = await openDatabase(storage, silentLog)
  onTestFinished(close)
  let written = 0
  let writing = true
  const write = () =>
    pool
      .query(`
        INSERT INTO throttles (key, points) SELECT '${written}-' || n || repeat('x', 200), 0 FROM generate_series(1, 20) n;
        INSERT INTO signing_keys VALUES ('count', '1', now())
        ON CONFLICT (id) DO UPDATE SET "sealedJwk" = (signing_keys."sealedJwk"::int + 1)::text`)
      .then(() => written++)
  while (written < 5) await write()
  const writer = (async () => {
    while (writing) await write()
  })()
  const file = await backUp(storage).finally(() => {
    writing = false
  })
  await writer

  const text = gunzipSync(readFileSync(file)).toString()
  const count = Number(/^\["count","(\d+)"/m.exec(text)?.[1])
  expect(count).toBeGreaterThanOrEqual(5)
  expect(text.match(/^\["\d+-\d+x/gm)).toHaveLength(20 * count)
})

test('a backup of an older schema is upgraded by its restore, and another program’s table is left out', async () => {
  const [source, target] = [await createEmptyStorage(), await createEmptyStorage()]
  const old = await connectDatabase(source, silentLog, async (client) => {
    await migrate(client, silentLog, 1)
    await rememberSecret(client, createSecretBox(source.secret))
    await client.query(`
      CREATE TABLE "other""notes" AS SELECT 1 AS n;
      INSERT INTO workspaces (id, slug, name, "createdAt") VALUES (gen_random_uuid(), 'old', 'Old', now())`)
  })
  await old.close()

  const report = await restoreBackup(transferOf(target), await backUp(source))
  expect(report).toMatchObject({ workspaces: ['old'], leftOut: ['other"notes'] })
  const restored = await connectDatabase(target, silentLog, async (client) => {
    expect(await pendingMigrations(client)).toEqual([])
    expect(await hasTable(client, 'runs_to_check')).toBe(true)
  })
  await restored.close()
})

test('a restore refuses what it cannot trust, and leaves its target as it was', async () => {
  const source = await createTestStorage()
  const file = await backUp(source)
  const bytes = readFileSync(file)
  const target = await createEmptyStorage()
  const attempt = (content: Buffer | string) => {
    writeFileSync(`${file}.changed`, content)
    return restoreBackup(transferOf(target), `${file}.changed`)
  }

  for (const length of [30, bytes.length / 2, bytes.length - 1]) {
    await expect(attempt(bytes.subarray(0, length))).rejects.toThrow('cut short or damaged')
  }
  await expect(attempt(bytes.map((byte, at) => (at === bytes.length - 6 ? ~byte : byte)) as Buffer)).rejects.toThrow(
    'damaged',
  )
  await expect(attempt(rewrite(file, (text) => text.replace(/[^\n]+\n$/, '')))).rejects.toThrow('cut short')
  await expect(attempt('agents: []')).rejects.toThrow('not a Studio backup')
  await expect(attempt(gzipSync('{}\n'))).rejects.toThrow('not a Studio backup')
  await expect(attempt(rewrite(file, (text) => text.replace('"version":1', '"version":2')))).rejects.toThrow('newer')
  await expect(attempt(rewrite(file, (text) => text.replace('0001_', '9999_')))).rejects.toThrow('newer Studio')
  await expect(restoreBackup(transferOf(target), `${file}.absent`)).rejects.toThrow('cannot be read')
  await expect(restoreBackup(transferOf({ ...target, secret: 'x'.repeat(32) }), file)).rejects.toThrow('STUDIO_SECRET')
  expect(existsSync(target.dataDir)).toBe(false)

  // This one fails half-way through.
  await expect(
    attempt(
      rewrite(file, (text) => text.replace('"secret_check","columns":["id"', '"secret_check","columns":["other"')),
    ),
  ).rejects.toThrow('secret_check.other')
  await restoreBackup(transferOf(target), file)
  await expect(restoreBackup(transferOf(target), file)).rejects.toThrow('is not empty')
})

test('a backup needs data, its secret and a new file, and leaves nothing behind when refused', async () => {
  const storage = await createTestStorage()
  const file = join(await createScratchFolder(), 'backup.gz')
  await expect(takeBackup(transferOf(await createEmptyStorage()), file)).rejects.toThrow('no Studio data')
  await expect(takeBackup(transferOf({ ...storage, secret: 'x'.repeat(32) }), file)).rejects.toThrow('STUDIO_SECRET')
  await expect(takeBackup(transferOf(storage), join(file, 'deeper'))).rejects.toThrow('could not be written')
  expect(readdirSync(dirname(file))).toEqual([])

  writeFileSync(file, 'an earlier backup')
  await expect(takeBackup(transferOf(storage), file)).rejects.toThrow('exists already')
})

test('the schema has no sequence, whose position a backup would lose', async () => {
  const { pool, close } = await openDatabase(await createTestStorage(), silentLog)
  onTestFinished(close)
  const { rows } = await pool.query(`SELECT sequencename FROM pg_sequences WHERE schemaname = 'public'`)
  expect(rows).toEqual([{ sequencename: 'migrations_id_seq' }])
})
