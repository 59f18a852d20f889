import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { later, MINUTE } from '@/lib/base/time'
import { migrate } from '@/lib/db/migrate'
import { connectDatabase, openDatabase } from '@/lib/db/open'
import type { OutputOf } from '@/lib/server/runtime'
import { openSecrets } from '@/lib/subjects/secrets/open'
import { indexRuns } from '@/lib/workflows/history/search/indexing'
import { getRunTotals } from '@/lib/workflows/reports/totals'
import { silentLog } from '@/test/database'
import { AWKWARD_INPUT, createEmptyStorage, reopen, transferOf } from '@/test/stored-data'
import { TEST_PASSWORD } from '@/test/studio'
import { createVisitor, unwrap } from '@/test/visitor'
import known from './fixtures/0.1.0.json'
import second from './fixtures/0.2.0.json'
import { restoreBackup } from './restore'

// A fixture is never made again. If its test fails, mend the code or add a migration.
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

test('the data of version 0.2.0 opens, with its connections, timings, caps, traces and costs', async () => {
  const storage = await createEmptyStorage()
  const now = later(new Date(second.takenAt), MINUTE)
  await restoreBackup(transferOf(storage, now), join(import.meta.dirname, 'fixtures/0.2.0.backup.gz'))
  const { studio, get } = await reopen(storage, now)
  const { db, secrets } = studio
  const list = async (path) => (await get(path, second.apiKey)).items

  unwrap(await createVisitor(studio).step('signIn', { email: 'admin@example.com', password: TEST_PASSWORD }))
  expect(studio.signer.jwks).toEqual(second.jwks)
  expect(secrets.open((await db.provider.findFirstOrThrow()).sealedKey)).toBe('sk-test-0123456789')
  expect(secrets.open((await db.toolServer.findFirstOrThrow()).sealedHeaders)).toContain('the key of the tool server')
  const service = await db.agent.findFirstOrThrow({ where: { kind: 'http' } })
  expect(secrets.open(service.sealedEndpoint)).toContain('/service')

  const support = (await list('/api/missions')).find(({ name }) => name === 'Support')
  expect(support).toMatchObject({ maxCostPerMonth: 25 })
  expect((await openSecrets(studio, support.id)).inUse).toEqual({ CRM_KEY: 'the secret of the mission' })
  expect(await db.mission.findMany({ where: { archivedAt: { not: null } } })).toMatchObject([{ name: 'Last year' }])
  const [follower, fortnightly] = await list(`/api/schedules?missionId=${support.id}`)
  expect(follower).toMatchObject({ after: fortnightly.id })
  expect(fortnightly).toMatchObject({
    every: '2w',
    onDayOff: 'after',
    deliver: { emails: ['team@example.com'] },
    retry: { times: 2, afterSeconds: 60 },
  })
  expect(await list('/api/calendars')).toMatchObject([{ holidays: { country: 'FR' } }, { name: 'Holidays' }])

  const { id, cost, tokens } = second.builtinRun
  expect(await get(`/api/runs/${id}`, second.apiKey)).toMatchObject({ result: 'Three tickets came from Zürich.', cost })
  expect(JSON.stringify(await list(`/api/runs/${id}/steps`))).toContain('echo')
  expect(await list('/api/runs?search=zurich')).toMatchObject([{ id }])
  // The run that waited for a person is ended by the restore, and what its one step used still counts.
  const usage = await list(`/api/usage?by=model&missionId=${support.id}`)
  expect(usage).toMatchObject([{ runs: 2, tokens: tokens * 1.5, unpricedRuns: 0 }])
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
