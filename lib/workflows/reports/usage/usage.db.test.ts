import { groupBy, sumBy, uniq } from 'es-toolkit'
import fc from 'fast-check'
import { v7 as newId } from 'uuid'
import { expect, test } from 'vitest'
import { DAY, HOUR, later, MINUTE } from '@/lib/base/time'
import { USAGE_FACETS } from '@/lib/base/usage-facets'
import { insertRows, patchRows } from '@/lib/db/rows'
import { moveDeltas } from '@/lib/workflows/history/tally-sql'
import { deleteOldRuns, deleteOldSchedules } from '@/lib/workflows/operations/retention-sql'
import { createTestStudio } from '@/test/studio'

const NEW_MONTH = Date.UTC(2027, 2, 1)

/** Within hours, days or months of a month's first instant, and often on the very edge of a tally. */
const instant = fc
  .tuple(fc.constantFrom(HOUR, DAY, DAY), fc.integer({ min: -50, max: 50 }), fc.constantFrom(0, 0, -1, 7.4 * HOUR))
  .map(([unit, count, wake]) => new Date(NEW_MONTH + unit * count + wake))
/** In billionths of a dollar, so that the plain sums below are exact. */
const amount = fc.option(fc.constantFrom(0, 1, 100_000_000, 333_333_333, 12_345_678_901), { freq: 3 })
const call = fc.record({
  model: fc.constantFrom('large', 'small'),
  tokens: fc.integer({ min: 1, max: 900 }),
  cost: amount,
})
const outcome = fc.record({
  open: fc.constantFrom(false, false, true),
  startsAfterMs: fc.option(fc.constantFrom(0, 5, 3 * HOUR, 2 * DAY)),
  report: fc.oneof(
    fc.record({ tokens: fc.option(fc.nat(900)), cost: amount, usageCost: amount, unpricedTokens: fc.nat(1) }),
    fc.record({ calls: fc.array(call, { minLength: 1, maxLength: 3 }) }),
    fc.constant({}),
  ),
})
const round = fc.record({
  added: fc.array(
    fc.record({ outcome, dueAt: instant, schedule: fc.nat(2), mission: fc.nat(1), manual: fc.boolean() }),
    {
      minLength: 15,
      maxLength: 25,
    },
  ),
  changed: fc.array(fc.tuple(fc.nat(), outcome), { maxLength: 6 }),
  moved: fc.integer({ min: 1, max: 60 }),
  questions: fc.array(
    fc.record({
      asMember: fc.boolean(),
      by: fc.constantFrom(...USAGE_FACETS),
      bounds: fc.tuple(instant, instant).map((both) => both.toSorted((one, other) => one - other)),
      given: fc.constantFrom([1, 1], [1, 1], [1, 0], [0, 1], [0, 0]),
    }),
    { minLength: 10, maxLength: 10 },
  ),
})

const dollars = (billionths?: number | null) => (billionths == null ? null : (billionths / 1e9).toFixed(9))
const sumOrNull = (rows, key) => (rows.some((row) => row[key] != null) ? sumBy(rows, (row) => row[key] ?? 0) : null)

function columnsOf({ dueAt, outcome: { open, startsAfterMs, report } }) {
  const { calls } = report
  const startedAt = startsAfterMs === null ? null : later(dueAt, startsAfterMs)
  const modelUsage = calls?.map(({ model, tokens, cost }, index) => ({
    ...{ provider: `provider ${index}`, model, tokens, cost: dollars(cost) },
    unpricedTokens: cost === null ? tokens : 0,
  }))
  return {
    ...{ open, state: open ? 'running' : 'succeeded', dueAt, startedAt, modelUsage: modelUsage ?? null },
    finishedAt: open ? null : later(startedAt ?? dueAt, MINUTE),
    tokens: calls ? sumOrNull(calls, 'tokens') : (report.tokens ?? null),
    cost: dollars(report.cost),
    usageCost: dollars(calls ? sumOrNull(calls, 'cost') : report.usageCost),
    unpricedTokens: calls ? sumOrNull(modelUsage, 'unpricedTokens') : (report.unpricedTokens ?? 0),
  }
}

function lineOf(id, calls) {
  return {
    id,
    tokens: sumOrNull(calls, 'tokens'),
    cost: sumOrNull(calls, 'cost'),
    whole: calls.every((c) => c.cost !== null),
  }
}

function linesOf(run, by) {
  const { calls, tokens, cost, usageCost, unpricedTokens } = run.outcome.report
  const id = run[`${by}Id`] ?? null
  if (!calls)
    return [{ id, tokens, cost: cost ?? usageCost, whole: cost != null || (usageCost != null && !unpricedTokens) }]
  if (by !== 'model') return [lineOf(id, calls)]
  return Object.entries(groupBy(calls, ({ model }) => model)).map(([model, same]) => lineOf(model, same))
}

function plainSum(lines) {
  const cost = sumOrNull(lines, 'cost') ?? 0
  const unpricedRuns = lines.filter(({ whole }) => !whole).length
  const isUnpriced = cost === 0 && unpricedRuns > 0
  return { runs: lines.length, tokens: sumOrNull(lines, 'tokens'), cost: isUnpriced ? null : cost / 1e9, unpricedRuns }
}

test('usage is the plain sum of all runs that ever started, whatever is reported late, tallied or removed', async () => {
  const t = await createTestStudio({ start: new Date('2027-06-01T00:00:30Z') })
  const { db } = t.studio
  const member = await t.addMember('member')
  const agents = [await t.addAgent('one'), await t.addAgent('two')]
  const cron = '0 0 1 1 *'
  const schedules = [
    await t.addSchedule(agents[0], { cron }, member),
    await t.addSchedule(agents[0], { cron }),
    await t.addSchedule(agents[1], { cron, name: 'Short-lived' }),
  ]
  await t.call(t.admin, 'deleteSchedule', { id: schedules[2].id })
  await t.engine.stop(0)
  await db.agent.update({ where: { id: agents[1].id }, data: { schedulable: false, unschedulableReason: 'retired' } })
  const runs = []

  async function check({ asMember, by, bounds, given }) {
    const [from, to] = bounds.map((bound, index) => (given[index] ? bound.toISOString() : undefined))
    const usage = await t.call(asMember ? member : t.admin, 'getUsage', { by, from, to })
    // A bound moves only outwards, by less than a day, and only where retention has been.
    const pruned = await db.prunedHistory.findFirst()
    for (const [asked, used, direction] of [
      [from, usage.from, -1],
      [to, usage.to, 1],
    ].filter(([asked]) => asked)) {
      const movedMs = Math.abs(Date.parse(used) - Date.parse(asked))
      expect(used).toBe(later(new Date(asked), direction * movedMs).toISOString())
      expect(movedMs).toBeLessThan(pruned && Date.parse(asked) - DAY < pruned.through ? DAY : 1)
    }
    const counted = runs.flatMap((run) => {
      const { startedAt, dueAt, tokens, cost, usageCost } = columnsOf(run)
      const at = (startedAt ?? dueAt).toISOString()
      const isSeen = !asMember || run.missionId === schedules[0].missionId
      const hasStarted = [startedAt, tokens, cost, usageCost].some((value) => value !== null)
      return isSeen && hasStarted && at >= (usage.from ?? at) && at <= (usage.to ?? at) ? { ...run, at } : []
    })
    const totalOf = (some) => plainSum(some.flatMap((run) => linesOf(run, 'mission')))
    const lines = counted.flatMap((run) => linesOf(run, by))
    const label = JSON.stringify({ asMember, by, from, to })
    expect(usage.total, label).toEqual(totalOf(counted))
    expect(new Set(usage.items.map(({ id }) => id)), label).toEqual(new Set(uniq(lines.map(({ id }) => id))))
    for (const item of usage.items)
      expect(item, label).toMatchObject(plainSum(lines.filter(({ id }) => id === item.id)))
    const width = usage.step === 'day' ? 10 : 7
    for (const { at, ...figures } of usage.steps) {
      expect(figures, label).toEqual(totalOf(counted.filter((run) => run.at.startsWith(at.slice(0, width)))))
    }
    expect(
      sumBy(usage.steps, (step) => step.runs),
      label,
    ).toBe(counted.length)
    return counted.length
  }

  const counts: number[] = []
  for (const [number, { added, changed, moved, questions }] of fc.sample(round, { seed: 15, numRuns: 8 }).entries()) {
    const rows = added.map(({ schedule, mission, manual, ...run }) => {
      const ids = {
        ...{ id: newId(), agentId: agents[Number(schedule === 2)].id, missionId: schedules[mission].missionId },
        scheduleId: manual ? null : schedules[schedule].id,
      }
      runs.push({ ...run, ...ids })
      return { ...ids, ...columnsOf(run), workspaceId: t.admin.workspaceId, origin: 'manual', input: {} }
    })
    await insertRows(db, 'runs', rows)
    const kept = await db.run.findMany({ select: { id: true }, orderBy: { id: 'asc' } })
    for (const [index, outcome] of changed) {
      const run = Object.assign(
        runs.find(({ id }) => id === kept[index % kept.length].id),
        { outcome },
      )
      await patchRows(db, 'runs', [{ id: run.id, ...columnsOf(run) }])
    }
    if (number >= 4) await deleteOldRuns(db, new Date(NEW_MONTH + (number - 6) * 9 * DAY), 20)
    // Two at once, as two nodes would.
    await Promise.all([moveDeltas(db, moved), moveDeltas(db, 5)])
    for (const each of questions) counts.push(await check(each))
  }
  expect(counts.filter(Boolean).length).toBeGreaterThan(counts.length * 0.7)

  await db.$executeRaw`UPDATE runs SET open = false, "finishedAt" = "dueAt"`
  await deleteOldRuns(db, later(t.clock.now(), DAY), 1000)
  expect(await deleteOldSchedules(db, later(t.clock.now(), DAY), 10)).toBe(1)
  while (await moveDeltas(db, 100));
  for (const by of USAGE_FACETS) await check({ by, bounds: [], given: [] })
  const { items } = await t.call(t.admin, 'getUsage', { by: 'schedule' })
  expect(items).toContainEqual(expect.objectContaining({ name: 'Short-lived', deleted: true }))
  // The totals beside the list of runs claim only the runs in that list.
  expect(await t.call(t.admin, 'getRunTotals', {})).toMatchObject({ runs: 0, cost: null })
})
