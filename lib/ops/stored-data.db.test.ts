import { join } from 'node:path'
import { expect, test } from 'vitest'
import { later, MINUTE } from '@/lib/core/time'
import type { OutputOf } from '@/lib/server/runtime'
import { AWKWARD_INPUT, createEmptyStorage, reopen, transferOf } from '@/lib/testing/stored-data'
import { TEST_PASSWORD } from '@/lib/testing/studio'
import { createVisitor, unwrap } from '@/lib/testing/visitor'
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
  const { input } = await get<OutputOf<'getRun'>>(`/api/runs/${runs.items[0]?.id}`, known.apiKey)
  expect(JSON.stringify(input)).toBe(JSON.stringify(AWKWARD_INPUT))

  await startEngine()
  await advance(MINUTE)
  expect(await studio.db.run.count({ where: { state: 'skipped', reason: 'frozen' } })).toBe(2)
})
