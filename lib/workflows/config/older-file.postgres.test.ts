import { expect, test } from 'vitest'
import { later, MINUTE, SECOND } from '@/lib/base/time'
import { QUIET_MS } from '@/lib/workflows/notifications/closing'
import { createTestStudio, TEST_START } from '@/test/studio'
import { applyAtStart } from './at-start'
import { readConfig } from './read'

test('an older file is left unapplied beside a running node, and is a rollback once none runs', async () => {
  const t = await createTestStudio()
  async function startWith(cap: number, writtenAtMinute: number) {
    const config = readConfig(`{maxCostPerMonth: ${cap}, agents: []}`, { now: t.clock.now() })
    const version = { digest: String(cap), modifiedAt: later(TEST_START, writtenAtMinute * MINUTE).toISOString() }
    const applying = applyAtStart(t.studio, config, version)
    await t.advance(15 * SECOND)
    await applying
    return Number((await t.studio.db.workspace.findFirstOrThrow()).maxCostPerMonth)
  }

  expect(await startWith(20, -2)).toBe(20)
  expect(await startWith(10, -3)).toBe(20)
  await t.advance(QUIET_MS)
  expect((await t.call(t.admin, 'listAlerts', {})).items).toMatchObject([
    { groups: [{ title: expect.stringMatching(/not applied to “acme”/i) }] },
  ])
  // Another node's later copy of the same file does not make it newer than an edit made in between.
  expect(await startWith(20, 0)).toBe(20)
  expect(await startWith(30, -1)).toBe(30)
  // A file from a machine whose clock is ahead does not keep out the edits that follow it.
  expect(await startWith(40, 600)).toBe(40)
  expect(await startWith(50, 10)).toBe(50)

  // A node that was killed a moment ago still has a recent heartbeat.
  await t.engine.stop(0)
  await t.studio.db.node.updateMany({ data: { stopped: false } })
  expect(await startWith(10, -3)).toBe(10)
})
