import { parse } from 'csv-parse/sync'
import { countBy, omit, range, sum, sumBy } from 'es-toolkit'
import fc from 'fast-check'
import { v7 as newId } from 'uuid'
import { expect, test } from 'vitest'
import { seedHistory } from '@/bench/seed'
import { DAY, HOUR, later, MINUTE } from '@/lib/base/time'
import { insertRows } from '@/lib/db/rows'
import { FINAL_STATES, isFinal } from '@/lib/subjects/runs/states'
import { slotsFor } from '@/lib/subjects/schedules/slots'
import { tallyMembers } from '@/lib/workflows/history/tally'
import { moveDeltas } from '@/lib/workflows/history/tally-sql'
import { createTestStudio, TEST_START } from '@/test/studio'

const TIMINGS = [
  { cron: '*/7 * * * *', timezone: 'UTC' },
  { cron: '0,20 9-17 * * MON-FRI', timezone: 'America/New_York' },
  { cron: '30 2 * * *', timezone: 'Europe/Paris' },
]

const maybe = <Value>(value: fc.Arbitrary<Value>) => fc.option(value, { nil: undefined, freq: 2 })
const seldom = <Value>(value: fc.Arbitrary<Value>) => fc.oneof(fc.constant(undefined), fc.constant(undefined), value)
/** Within minutes, hours, days or months of a midnight, and often on the very edge of a tally. */
const instant = fc
  .tuple(fc.constantFrom(1, MINUTE, HOUR, DAY), fc.integer({ min: -70, max: 70 }), fc.constantFrom(0, 0, -1, 1234))
  .map(([unit, count, wake]) => new Date(Date.UTC(2027, 2, 28) + unit * count + wake))
const outcome = fc.record({
  state: fc.constantFrom('planned', 'queued', 'running', 'succeeded', 'succeeded', ...FINAL_STATES),
  reason: fc.constantFrom(null, 'overlap', 'missed'),
  durationMs: maybe(fc.nat(5000)),
  tokens: fc.option(fc.nat(1000)),
  cost: fc.constantFrom(null, null, 0, 0.1, 1e-7),
  usageCost: fc.constantFrom(null, 0.25),
})
const newRun = fc.record({
  outcome,
  dueAt: instant,
  schedule: fc.nat(2),
  mission: fc.nat(1),
  manual: fc.constantFrom(null, null, 'with schedule', 'without'),
  askedByMember: fc.boolean(),
  stretch: fc.oneof({ arbitrary: fc.constant(0), weight: 8 }, fc.integer({ min: 6, max: 400 })),
})
const question = fc.record({
  asMember: fc.boolean(),
  timezone: fc.constantFrom('UTC', 'Europe/Paris', 'Asia/Kathmandu', 'America/St_Johns'),
  agent: seldom(fc.constantFrom('one', 'two')),
  schedule: seldom(fc.nat(2)),
  mission: seldom(fc.nat(1)),
  outcome: fc.constantFrom(
    ...[{}, {}, {}, { state: 'skipped' }, { state: 'running' }, { state: 'planned' }, { reason: 'missed' }],
    ...[{ origin: 'manual' }, { origin: 'schedule', state: 'succeeded' }, { started: true }],
  ),
  from: maybe(instant),
  to: maybe(instant),
})
const round = fc.record({
  added: fc.array(newRun, { minLength: 15, maxLength: 30 }),
  changed: fc.array(fc.tuple(fc.nat(), outcome), { maxLength: 6 }),
  removed: fc.array(fc.nat(), { maxLength: 4 }),
  moved: fc.integer({ min: 1, max: 50 }),
  questions: fc.array(question, { minLength: 8, maxLength: 8 }),
})

function columnsOf({ durationMs, ...rest }, dueAt: Date) {
  const open = !isFinal(rest.state)
  const startedAt = durationMs === undefined ? null : dueAt
  return { ...rest, open, startedAt, finishedAt: open ? null : later(dueAt, durationMs ?? 0) }
}

const hasStarted = (run) => [run.startedAt, run.tokens, run.cost, run.usageCost].some((value) => value !== null)
const sumOrNull = (values: number[]) => (values.length > 0 ? expect.closeTo(sum(values), 9) : null)

test('totals, their steps and the list agree with a plain count, whatever is written and however much is tallied', async () => {
  const t = await createTestStudio({ start: new Date('2020-01-01T00:00:30Z') })
  const { db } = t.studio
  const { workspaceId } = t.admin
  const member = await t.addMember('member')
  const agents = { one: await t.addAgent('one'), two: await t.addAgent('two') }
  const schedules = [
    await t.addSchedule(agents.one, TIMINGS[0], member),
    await t.addSchedule(agents.one, TIMINGS[1]),
    await t.addSchedule(agents.two, TIMINGS[2]),
  ]
  await t.engine.stop(0)

  function rowOf({ outcome, dueAt, schedule, mission, manual, askedByMember, stretch }) {
    const { id, agent, cron, timezone } = schedules[schedule]
    const row = {
      ...{ id: newId(), workspaceId, agentId: agents[agent].id, missionId: schedules[mission].missionId, input: {} },
      scheduleId: manual === 'without' ? null : id,
      origin: manual ? 'manual' : 'schedule',
      actorId: (askedByMember ? member : t.admin).userId,
    }
    if (manual || !stretch) return { ...row, dueAt, ...columnsOf(outcome, dueAt) }
    const slots = slotsFor({ cron, timezone }).between(dueAt, later(dueAt, 500 * DAY), stretch)
    const slotsColumns = { dueAt: slots[0], scheduledFor: slots[0], missedThrough: slots.at(-1), slotCount: stretch }
    return { ...row, ...slotsColumns, state: 'skipped', reason: 'missed', open: false }
  }

  function slotsOf({ dueAt, missedThrough, scheduleId }): Date[] {
    const timing = TIMINGS[schedules.findIndex(({ id }) => id === scheduleId)]
    return [dueAt, ...(missedThrough ? slotsFor(timing).between(dueAt, missedThrough) : [])]
  }

  async function check(stored, { asMember, timezone, agent, schedule, mission, outcome, from, to }) {
    const columns = { scheduleId: schedules[schedule]?.id, missionId: schedules[mission]?.missionId }
    const wanted = Object.entries({ ...columns, ...omit(outcome, ['started']), agentId: agents[agent]?.id })
    const isOwn = (run) =>
      run.missionId === schedules[0].missionId || (run.origin === 'manual' && run.actorId === member.userId)
    const runs = stored
      .filter((run) => wanted.every(([name, value]) => !value || run[name] === value))
      .filter((run) => (outcome.state || run.state !== 'planned') && (!outcome.started || hasStarted(run)))
      .filter((run) => (!asMember || isOwn(run)) && !(run.slots.at(-1) < from) && !(run.dueAt > to))
    const slots = runs.flatMap(({ slots, state }) => slots.flatMap((at) => (at < from || at > to ? [] : { at, state })))
    const tokens = runs.flatMap((run) => run.tokens ?? [])
    const costs = runs.flatMap((run) => run.cost ?? run.usageCost ?? []).map(Number)
    const durations = runs.flatMap((run) =>
      run.state === 'succeeded' && run.startedAt ? run.finishedAt - run.startedAt : [],
    )

    const actor = asMember ? member : t.admin
    const filter = { ...columns, ...outcome, agent, from: from?.toISOString(), to: to?.toISOString() }
    const label = JSON.stringify({ ...filter, asMember, timezone })
    const { items } = await t.call(actor, 'listRuns', { ...filter, limit: 500 })
    expect(items.map(({ id }) => id).sort(), label).toEqual(runs.map(({ id }) => id).sort())
    const { steps, stepMs: _, ...totals } = await t.call(actor, 'getRunTotals', { ...filter, timezone })
    expect(totals, label).toEqual({
      runs: slots.length,
      states: countBy(slots, ({ state }) => state),
      tokens: sumOrNull(tokens),
      unmeteredRuns: runs.filter(hasStarted).length - tokens.length,
      cost: sumOrNull(costs),
      unpricedRuns: runs.filter(hasStarted).length - costs.length,
      averageDurationMs: durations.length > 0 ? sum(durations) / durations.length : null,
      capped: null,
      indexing: false,
    })
    const starts = steps.map(({ at }) => new Date(at))
    const inStep = (index: number) => slots.filter(({ at }) => at >= starts[index] && !(at >= starts[index + 1]))
    expect(
      steps.map(({ states }) => states),
      label,
    ).toEqual(starts.map((_, index) => countBy(inStep(index), ({ state }) => state)))
    expect(
      sumBy(steps, ({ states }) => sum(Object.values(states))),
      label,
    ).toBe(slots.length)
    return slots.length
  }

  const counts: number[] = []
  for (const { added, changed, removed, moved, questions } of fc.sample(round, { seed: 11, numRuns: 12 })) {
    // The member comes to own most missions, and their totals are then the workspace's less the others'.
    if (counts.length >= 32) await t.call(member, 'createMission', { name: newId() })
    await insertRows(db, 'runs', added.map(rowOf))
    const before = await db.run.findMany({ orderBy: { id: 'asc' } })
    for (const [index, outcome] of changed) {
      const { id, dueAt } = before[index % before.length]
      await db.run.updateMany({ where: { id, missedThrough: null }, data: columnsOf(outcome, dueAt) })
    }
    await db.run.deleteMany({ where: { id: { in: removed.map((index) => before[index % before.length].id) } } })
    // Two at once, as two nodes would.
    await Promise.all([moveDeltas(db, moved), moveDeltas(db, 5)])
    const stored = (await db.run.findMany()).map((run) => ({ ...run, slots: slotsOf(run) }))
    for (const each of questions) counts.push(await check(stored, each))
  }
  expect(counts.filter(Boolean).length).toBeGreaterThan(counts.length / 2)

  await db.run.deleteMany()
  while (await moveDeltas(db, 100));
  expect(await db.$queryRaw`SELECT runs FROM run_tallies`).toEqual([])
})

test("a member's own tallies stay exact while missions come and go, before and after they follow", async () => {
  const t = await createTestStudio()
  const { db } = t.studio
  const member = await t.addMember('member')
  const { id: agentId } = await t.addAgent('writer')
  await t.engine.stop(0)
  const missions = range(20).map((index) => ({ id: newId(), name: `Team ${index}` }))
  const { workspaceId } = t.admin
  await db.mission.createMany({ data: missions.map((each) => ({ ...each, workspaceId, createdAt: TEST_START })) })
  const shared = { workspaceId, agentId, origin: 'manual', input: {}, open: false, state: 'succeeded' }

  for (const [round, owned] of [range(10), range(1, 12), range(2)].entries()) {
    const runs = missions.map(({ id: missionId }, index) => ({
      ...{ ...shared, id: newId(), missionId },
      ...{ dueAt: later(TEST_START, -index * 7 * HOUR), tokens: 2 ** index },
    }))
    await insertRows(db, 'runs', runs)
    await db.missionOwner.deleteMany()
    await db.missionOwner.createMany({
      data: owned.map((index) => ({ missionId: missions[index].id, userId: member.userId })),
    })
    const whole = { runs: (round + 1) * owned.length, tokens: (round + 1) * sumBy(owned, (index) => 2 ** index) }
    for (const step of [() => moveDeltas(db, 8), () => tallyMembers.run(t.studio), () => moveDeltas(db, 100)]) {
      await step()
      for (const filter of [{}, { agent: 'writer' }]) {
        expect(await t.call(member, 'getRunTotals', filter)).toMatchObject(whole)
      }
    }
    const held = await db.$queryRaw`SELECT "missionId" FROM tallied_missions`
    expect(held).toHaveLength(owned.length > 2 ? owned.length : 0)
  }
  expect(
    await db.$queryRaw`SELECT runs FROM run_tallies WHERE "missionId" IS NULL AND "subjectId" <> "workspaceId"`,
  ).toEqual([])
})

test('a day of 6,202 runs is counted whole, before and after the engine tallies it, and only by those who see it', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  const { id: missionId } = await t.call(t.admin, 'createMission', { name: 'Reports' })
  const shared = {
    workspaceId: t.admin.workspaceId,
    agentId: agent.id,
    missionId,
    origin: 'manual',
    input: {},
    open: false,
  }
  const runs = range(6202).map((index) => ({
    ...shared,
    id: newId(),
    dueAt: later(TEST_START, -index * 5000),
    state: index === 6201 ? 'failed' : 'succeeded',
  }))
  await insertRows(t.studio.db, 'runs', runs)

  const whole = { runs: 6202, states: { succeeded: 6201, failed: 1 }, tokens: null, cost: null }
  expect((await t.call(t.admin, 'getOverview', {})).lastDay).toMatchObject(whole)
  await t.advance(MINUTE)
  expect(await t.studio.db.$queryRaw`SELECT sign FROM run_deltas LIMIT 1`).toEqual([])
  expect((await t.call(t.admin, 'getOverview', {})).lastDay).toMatchObject({ ...whole, stepMs: 15 * MINUTE })
  expect(await t.call(t.admin, 'getRunTotals', { agent: 'writer' })).toMatchObject({ ...whole, stepMs: HOUR })
  expect(await t.call(t.admin, 'getRunTotals', { agent: 'writer', state: 'failed' })).toMatchObject({ runs: 1 })
  for (const stranger of [await t.addMember('member'), await t.addWorkspace('other')]) {
    for (const filter of [{}, { missionId }, { missionId: t.admin.workspaceId }]) {
      expect(await t.call(stranger, 'getRunTotals', filter)).toMatchObject({ runs: 0, steps: [] })
    }
  }
  await expect(t.call(t.admin, 'getRunTotals', { timezone: 'Mars/Olympus' })).rejects.toMatchObject({
    details: { field: 'timezone' },
  })
})

test("an outage counts for its slots, and a period inside it for those that it holds; the benchmark's history adds up", async () => {
  const t = await createTestStudio()
  const { id: scheduleId } = await t.addSchedule(await t.addAgent('writer'), { missed: 'none' })
  await t.restart(9 * HOUR)
  const skipped = { scheduleId, state: 'skipped' } as const
  const inside = { scheduleId, from: '2027-03-01T10:00:00Z', to: '2027-03-01T10:59:59Z' }
  const { items } = await t.call(t.admin, 'listRuns', inside)
  expect(items).toMatchObject([
    { scheduledFor: '2027-03-01T08:01:00.000Z', missedThrough: '2027-03-01T16:59:00.000Z', slotCount: 539 },
  ])
  expect(await t.call(t.admin, 'getRunTotals', skipped)).toMatchObject({ runs: 539 })
  expect(await t.call(t.admin, 'getRunTotals', inside)).toMatchObject({ runs: 60, states: { skipped: 60 } })
  expect((await t.call(t.admin, 'getSchedule', { id: scheduleId })).recentRuns[0]).toMatchObject({ slotCount: 539 })
  const csv = await fetch(`${t.origin}/api/exports/runs?${new URLSearchParams(inside)}`, {
    headers: { authorization: `Bearer ${t.apiKey}` },
  })
  expect(parse(await csv.text(), { bom: true, columns: true })).toMatchObject([
    { missedThrough: '2027-03-01T16:59:00.000Z', slotCount: '539' },
  ])

  const other = await t.addWorkspace('other')
  await seedHistory(t.database.pool, other.workspaceId, { schedules: 60, runs: 450 }, TEST_START)
  expect(await t.call(other, 'getRunTotals', {})).toMatchObject({ runs: 450 })
})
