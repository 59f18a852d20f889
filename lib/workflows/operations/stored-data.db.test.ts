import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { later, MINUTE } from '@/lib/base/time'
import { migrate } from '@/lib/db/migrate'
import { connectDatabase, openDatabase } from '@/lib/db/open'
import type { OutputOf } from '@/lib/server/runtime'
import { indexRuns } from '@/lib/workflows/history/search/indexing'
import { getRunTotals } from '@/lib/workflows/reports/totals'
import { silentLog } from '@/test/database'
import { AWKWARD_INPUT, createEmptyStorage, reopen, transferOf } from '@/test/stored-data'
import { TEST_PASSWORD } from '@/test/studio'
import { createVisitor, unwrap } from '@/test/visitor'
import known from './fixtures/0.1.0.json'
import { restoreBackup } from './restore'

// The fixture is never made again. If this fails, mend the code or add a migration.
test('the data of version 0.1.0 opens, with its people, keys, secrets and history', async () => {
  const storage = await createEmptyStorage()
  const now = later(new Date(known.takenAt), MINUTE)
  await restoreBackup(transferOf(storage, now), join(import.meta.dirname, 'fixtures/0.1.0.backup.gz'))
  const { studio, get, startEngine, advance } = await reopen(storage, now)

  unwrap(await createVisitor(studio).step('signIn', { email: 'admin@example.com', password: TEST_PASSWORD }))
  expect(studio.signer.jwks).toEqual(known.jwks)
  const { sealedKey } = await studio.db.agent.findFirstOrThrow({ where: { slug: 'registered' } })
  expect(studio.secrets.open(sealedKey as string)).toBe('controller-key')

  const schedules = await get<OutputOf<'listSchedules'>>('/api/schedules', known.apiKey)
  expect(schedules.items).toMatchObject([
    { name: 'Broken', state: 'paused', pauseReason: 'failures' },
    { name: 'Sound', state: 'active' },
  ])
  const runs = await get<OutputOf<'listRuns'>>('/api/runs', known.apiKey)
  expect(runs.items.map(({ state }) => state).sort()).toEqual(['failed', 'pending_approval', 'succeeded', 'succeeded'])
  expect(await get('/api/runs/totals', known.apiKey)).toMatchObject({ runs: 4, states: { succeeded: 2 } })
  const { input } = await get<OutputOf<'getRun'>>(`/api/runs/${runs.items[0]?.id}`, known.apiKey)
  expect(JSON.stringify(input)).toBe(JSON.stringify(AWKWARD_INPUT))
  const [alert] = (await get<OutputOf<'listAlerts'>>('/api/alerts', known.apiKey)).items
  expect(alert?.groups.map(({ kind, count, items }) => `${count} ${kind} ${items[0]?.name}`)).toEqual([
    '1 paused_by_studio Broken',
    '1 first_failure Broken',
    '1 approval_waiting Default',
  ])

  await startEngine()
  await advance(MINUTE)
  expect(await studio.db.run.count({ where: { state: 'skipped', reason: 'frozen' } })).toBe(2)
})

test('the costs that version 0.1.0 stored count once, absurd ones as not reported, its stops are signed and its results become findable', async () => {
  const storage = await createEmptyStorage()
  const id = '00000000-0000-7000-8000-000000000000'
  const released = await connectDatabase(storage, silentLog, async (client) => {
    await migrate(client, silentLog, 3)
    await client.query(`
      INSERT INTO workspaces (id, slug, name, "createdAt") VALUES ('${id}', 'acme', 'Acme', now());
      INSERT INTO missions (id, "workspaceId", name, "createdAt") VALUES ('${id}', '${id}', 'Reports', now());
      INSERT INTO agents (id, "workspaceId", slug, kind, "displayName", "createdAt", schedulable, "capabilityChangedAt", startable)
      VALUES ('${id}', '${id}', 'writer', 'remote', 'Writer', now(), true, now(), true);
      INSERT INTO runs (id, "workspaceId", "agentId", "missionId", origin, input, "dueAt", "startedAt", state, open, cost,
        "finishedAt", result)
      SELECT md5(name)::uuid, '${id}', '${id}', '${id}', 'manual', '{}', now(), now(), 'succeeded', false, cost, now(), name
      FROM (VALUES ('absurd', 1e308), ('absurd too', 1e308), ('both', 2), ('records', NULL)) run(name, cost);
      INSERT INTO audit_entries (id, "workspaceId", at, "authorName", via, action, "subjectId", "subjectName", details)
      SELECT gen_random_uuid(), '${id}', at::timestamptz, author, 'api', action, subject, 'Writer', '{}' FROM (VALUES
        ('2026-01-03Z', 'Second to stop', 'run.stopped', md5('both')::uuid::text),
        ('2026-01-02Z', 'First to stop', 'run.stopped', md5('both')::uuid::text),
        ('2026-01-01Z', 'Requester', 'run.requested', md5('records')::uuid::text),
        ('2026-01-01Z', 'Admin', 'key.created', 'not a UUID')) entry(at, author, action, subject);
      INSERT INTO usage_records ("agentId", "idempotencyKey", "receivedAt", "runId", sku, quantity, unit, "costUsd", rejection)
      SELECT '${id}', name || cost, now(), md5(name)::uuid, 'call', '1', 'minute', cost, rejection FROM (VALUES
        ('both', '7', NULL), ('records', '0.25', NULL), ('records', '1E+1', NULL), ('records', '5', 'unknown_sku'),
        ('absurd', '1e18', NULL)) record(name, cost, rejection)`)
  })
  await released.close()

  const { db, close } = await openDatabase(storage, silentLog)
  onTestFinished(close)
  const studio = { db, clock: { now: () => new Date() } }
  const totals = await getRunTotals(studio, { workspaceId: id, role: 'admin' }, { timezone: 'UTC' })
  expect(totals).toMatchObject({ runs: 4, cost: 12.25, unpricedRuns: 2 })
  expect(await db.run.findMany({ where: { stoppedBy: { not: null } } })).toMatchObject([
    { result: 'both', stoppedBy: 'First to stop', stoppedAt: new Date('2026-01-02') },
  ])

  const search = () =>
    getRunTotals(studio, { workspaceId: id, role: 'admin', locale: 'en' }, { timezone: 'UTC', search: 'absurd' })
  expect(await search()).toMatchObject({ runs: 0, indexing: true })
  await indexRuns.run(studio)
  expect(await search()).toMatchObject({ runs: 2, indexing: false })
})
