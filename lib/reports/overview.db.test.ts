import { expect, test } from 'vitest'
import type { Actor } from '@/lib/core/actor'
import { MINUTE, startOfUtcDay } from '@/lib/core/time'
import { createTestStudio, TEST_START, type TestStudio } from '@/lib/testing/studio'

async function needsOf(t: TestStudio, actor: Actor): Promise<Record<string, string[]>> {
  const { needs } = await t.call(actor, 'getOverview', {})
  return Object.fromEntries(needs.map(({ kind, items }) => [kind, items.map(({ name }) => name)]))
}

test('a new workspace is told its next step', async () => {
  const t = await createTestStudio()
  const step = async () => (await t.call(t.admin, 'getOverview', {})).firstStep
  expect(await step()).toBe('noAgent')
  await t.addAgent('by-hand', { schedulable: false })
  expect(await step()).toBe('noSchedulable')
  const agent = await t.addAgent('writer')
  expect(await step()).toBe('noSchedule')
  await t.addSchedule(agent)
  expect(await step()).toBeNull()
})

test('a quiet workspace shows what ran and what is next, and no need', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  agent.onStart = () => ({ status: 'succeeded', cost: 0.25 })
  const { id: calendarId } = await t.call(t.admin, 'createCalendar', { name: 'Holidays', days: '2027-03-01' })
  await t.addSchedule(agent, { name: 'Not today', cron: '0 9 * * *', calendarIds: [calendarId] })
  await t.addSchedule(agent, { name: 'Noon', cron: '0 12 * * *' })
  await t.addSchedule(agent, { name: 'Pulse' })
  await t.call(t.admin, 'pauseSchedule', { id: (await t.addSchedule(agent)).id })
  await t.advance(2 * MINUTE)

  const overview = await t.call(t.admin, 'getOverview', {})
  expect(overview).toMatchObject({ needs: [], schedules: { active: 3, paused: 1 }, lastDay: { runs: 2, cost: 0.5 } })
  expect(overview.latestRuns.map(({ state }) => state)).toEqual(['succeeded', 'succeeded'])
  expect(overview.next.map(({ name, at }) => `${name} ${at.slice(5, 16)}`)).toEqual([
    'Pulse 03-01T08:03',
    'Noon 03-01T12:00',
    'Not today 03-02T09:00',
  ])
})

test('each kind of need reaches those who can see it, and nobody else', async () => {
  const t = await createTestStudio()
  const owner = await t.addMember('member')
  const once = { cron: '1 8 * * *' }
  const broken = await t.addAgent('broken')
  broken.onStart = () => ({ status: 'failed', message: 'No such folder' })
  await t.addSchedule(broken, { name: 'Failing', ...once }, owner)
  const stopped = await t.addSchedule(broken, { name: 'Stopped', pauseAfterFailures: 1 }, owner)
  await t.call(owner, 'executeAgent', { name: 'broken', missionId: stopped.missionId })
  await t.addSchedule(await t.addAgent('careful', { approvalMode: 'all' }), { name: 'To approve', ...once }, owner)
  const slow = await t.addAgent('slow')
  slow.onStart = () => ({ status: 'running' })
  await t.addSchedule(slow, { name: 'Slow' }, owner)
  await t.addSchedule(slow, { name: 'In time', ...once }, owner)
  const asking = await t.addAgent('asking')
  asking.onStart = () => ({ status: 'awaiting', message: 'Which account?' })
  await t.addSchedule(asking, { name: 'Question', ...once }, owner)
  await t.addSchedule(await t.addAgent('away', { reachable: false }), { cron: '0 0 * * *' }, owner)
  await t.addAgent('unused', { reachable: false })
  for (const [slug, tokens] of Object.entries({ hungry: 800, frugal: 799 })) {
    const agent = await t.addAgent(slug, { maxTokensPerDay: 1000 })
    await t.addSchedule(agent, { cron: '0 0 * * *' }, owner)
    await t.studio.db.tokenDay.create({ data: { agentId: agent.id, day: startOfUtcDay(TEST_START), tokens } })
  }
  await t.advance(2 * MINUTE)

  const expected = {
    trouble: ['Stopped', 'Failing', 'Slow'],
    unreachable: ['away'],
    approval: ['To approve'],
    awaiting: ['Question'],
    outlasting: ['Slow'],
    failed: ['broken'],
    budget: ['hungry'],
  }
  expect(await needsOf(t, owner)).toEqual(expected)
  expect(await needsOf(t, t.admin)).toEqual(expected)
  expect((await t.call(owner, 'getOverview', {})).tokensToday).toMatchObject({
    total: 1599,
    resetsAt: '2027-03-02T00:00:00.000Z',
    agents: [{ near: true }, { near: false }],
  })
  expect(await needsOf(t, await t.addMember('member'))).toEqual({})
  expect(await needsOf(t, await t.addWorkspace('other'))).toEqual({})
})

test('the status shows the heartbeat, the node and the freeze', async () => {
  const t = await createTestStudio()
  await t.advance(MINUTE)
  await t.call(t.admin, 'freezeWorkspace', { note: 'Migration' })
  const response = await fetch(`${t.origin}/api/status`, { headers: { authorization: `Bearer ${t.apiKey}` } })
  expect(await response.json()).toMatchObject({
    healthy: true,
    heartbeatAt: expect.stringMatching(/^2027-03-01T08:01/),
    lagMs: 0,
    nodes: [{ alive: true }],
    freeze: { note: 'Migration' },
  })
})
