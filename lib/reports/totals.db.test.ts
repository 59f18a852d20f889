import { sumBy } from 'es-toolkit'
import { expect, test } from 'vitest'
import { seedHistory } from '@/bench/seed'
import { DAY, later, MINUTE } from '@/lib/core/time'
import type { RunFilter } from '@/lib/runs/schemas'
import { createTestStudio, TEST_START } from '@/lib/testing/studio'
import { getRunTotals } from './totals'

test('totals agree with the list, whatever the filter', async () => {
  const t = await createTestStudio()
  const size = { schedules: 60, runs: 450 }
  const { agentSlugs, missionIds, scheduleIds } = await seedHistory(
    t.database.pool,
    t.admin.workspaceId,
    size,
    TEST_START,
  )
  const filters: Omit<RunFilter, 'to' | 'from'>[] = [
    {},
    { state: 'failed' },
    { reason: 'overlap' },
    { origin: 'manual' },
    { scheduleId: scheduleIds[3] },
    { agent: agentSlugs[0], state: 'succeeded' },
    { missionId: missionIds[0], origin: 'schedule', agent: agentSlugs[1] },
  ]
  for (const filter of [...filters, { from: later(TEST_START, -DAY).toISOString() }]) {
    const { items } = await t.call(t.admin, 'listRuns', { ...filter, limit: 500 })
    const totals = await t.call(t.admin, 'getRunTotals', filter)
    expect(items.length, JSON.stringify(filter)).toBeGreaterThan(0)
    expect(totals).toMatchObject({ runs: items.length, capped: null })
    expect(totals.tokens ?? 0).toBe(sumBy(items, ({ tokens }) => tokens ?? 0))
    for (const { at, states } of totals.steps) {
      const within = items.filter(({ dueAt }) => dueAt >= at && Date.parse(dueAt) < Date.parse(at) + totals.stepMs)
      expect(sumBy(Object.values(states), Number)).toBe(within.length)
    }
    expect(sumBy(totals.steps, ({ states }) => sumBy(Object.values(states), Number))).toBe(items.length)
  }
})

test('totals that stop at their limit say how far back they go', async () => {
  const t = await createTestStudio()
  await t.addSchedule(await t.addAgent('writer'))
  await t.advance(4 * MINUTE)
  const totalsUpTo = (limit: number) => getRunTotals(t.studio, t.admin, { timezone: 'UTC' }, limit)
  expect(await totalsUpTo(4)).toMatchObject({ runs: 4, capped: null })
  expect(await totalsUpTo(3)).toMatchObject({ runs: 3, capped: { limit: 3, since: '2027-03-01T08:02:00.000Z' } })
})

test("steps of a day begin at the reader's midnight", async () => {
  const t = await createTestStudio()
  await seedHistory(t.database.pool, t.admin.workspaceId, { schedules: 1, runs: 40 }, TEST_START)
  const { stepMs, steps } = await t.call(t.admin, 'getRunTotals', { timezone: 'asia/kolkata' })
  expect(stepMs).toBe(DAY)
  expect(new Set(steps.map(({ at }) => at.slice(11, 16)))).toEqual(new Set(['18:30']))
  await expect(t.call(t.admin, 'getRunTotals', { timezone: 'Mars/Olympus' })).rejects.toMatchObject({
    details: { field: 'timezone' },
  })
})

test('totals count only what the caller may see, and never turn unreported tokens into zero', async () => {
  const t = await createTestStudio()
  await t.addSchedule(await t.addAgent('writer'))
  await t.advance(MINUTE)
  expect(await t.call(t.admin, 'getRunTotals', {})).toMatchObject({ runs: 1, tokens: null, cost: null })
  for (const stranger of [await t.addMember('member'), await t.addWorkspace('other')]) {
    expect(await t.call(stranger, 'getRunTotals', {})).toMatchObject({ runs: 0, steps: [], capped: null })
  }
})
