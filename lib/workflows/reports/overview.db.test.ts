import { v7 as newId } from 'uuid'
import { expect, test } from 'vitest'
import type { Actor } from '@/lib/base/actor'
import { DAY, later, MINUTE, startOfUtcDay } from '@/lib/base/time'
import { createTestStudio, TEST_START, type TestStudio } from '@/test/studio'
import { NEED_LISTS } from './need-lists'
import { NEED_KINDS } from './schemas'

async function needsOf(t: TestStudio, actor: Actor): Promise<Record<string, string[]>> {
  const { needs } = await t.call(actor, 'getOverview', {})
  expect(needs.map(({ capped }) => capped)).toEqual(needs.map(() => false))
  return Object.fromEntries(needs.map(({ kind, items }) => [kind, items.map(({ name }) => name)]))
}

const LISTS = {
  runs: 'listRuns',
  approvals: 'listRuns',
  agents: 'listAgents',
  schedules: 'listSchedules',
  inbox: 'listAlerts',
}

/** Each count that a page shows, beside the address of its list. */
async function countsOf(t: TestStudio, actor: Actor): Promise<[string, number][]> {
  const { needs, schedules, lastDay } = await t.call(actor, 'getOverview', {})
  const counts: [string, number][] = [
    ...NEED_KINDS.map((kind) => [NEED_LISTS[kind], needs.find((need) => need.kind === kind)?.count ?? 0]),
    ['schedules?state=active', schedules.active],
    ['schedules?state=paused', schedules.paused],
    [`runs?from=${later(t.clock.now(), -DAY).toISOString()}`, lastDay.runs],
    ['approvals', (await t.call(actor, 'getWorkspace', {})).pendingApprovals],
    ['inbox?unread=true', (await t.call(actor, 'countUnreadAlerts', {})).unread],
  ]
  for (const { id, scheduleCount } of (await t.call(actor, 'listMissions', {})).items) {
    counts.push([`schedules?missionId=${id}`, scheduleCount])
  }
  for (const { name, schedules } of (await t.call(actor, 'listAgents', {})).items) {
    for (const state of ['active', 'paused']) counts.push([`schedules?agent=${name}&state=${state}`, schedules[state]])
    const { from, items } = await t.call(actor, 'getAgentUsage', { name })
    for (const { scheduleId, runs } of items) {
      if (scheduleId) counts.push([`runs?scheduleId=${scheduleId}&started=true&from=${from}`, runs])
    }
  }
  return counts
}

async function lengthOfList(t: TestStudio, actor: Actor, address: string): Promise<number> {
  const [page, query] = address.split('?')
  const filter = page === 'approvals' ? { state: 'pending_approval' } : Object.fromEntries(new URLSearchParams(query))
  return (await t.call(actor, LISTS[page], filter)).items.length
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
  await t.addSchedule(agent, { name: 'Heartbeat' })
  await t.call(t.admin, 'pauseSchedule', { id: (await t.addSchedule(agent)).id })
  await t.advance(2 * MINUTE)

  const overview = await t.call(t.admin, 'getOverview', {})
  expect(overview).toMatchObject({ needs: [], schedules: { active: 3, paused: 1 }, lastDay: { runs: 2, cost: 0.5 } })
  expect(overview.latestRuns.map(({ state }) => state)).toEqual(['succeeded', 'succeeded'])
  expect(overview.next.map(({ name, at }) => `${name} ${at.slice(5, 16)}`)).toEqual([
    'Heartbeat 03-01T08:03',
    'Noon 03-01T12:00',
    'Not today 03-02T09:00',
  ])
})

test('the period reaches back to the last visit, which a reload does not move, and shows the latest results', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  agent.onStart = () => ({ status: 'succeeded', cost: 0.25, result: `# Digest\n\nNumber **${agent.starts.length}**` })
  const { id } = await t.addSchedule(agent, { name: 'Often' })
  await t.addSchedule(agent, { name: 'Rare', cron: '1 8 1 3 *' })
  const look = async (period, actor = t.admin) => {
    await t.call(actor, 'recordVisit', {})
    return t.call(actor, 'getOverview', { period })
  }
  expect((await look('visit')).period.name).toBe('7d')
  await t.advance(2 * MINUTE)
  await t.call(t.admin, 'pauseSchedule', { id })
  expect((await look('visit')).period.name).toBe('7d')
  const visit = { name: 'visit', from: t.clock.now().toISOString() }

  await t.jump(3 * DAY)
  expect((await t.call(t.admin, 'getOverview', { period: 'visit' })).period).toMatchObject(visit)
  await look('visit')
  await t.jump(20 * MINUTE)
  expect(await look('visit')).toMatchObject({ period: visit, lastDay: { runs: 0 }, outages: 2 })
  expect((await t.call(t.admin, 'getOverview', {})).lastDay.runs).toBe(0)
  expect(await look('7d')).toMatchObject({
    lastDay: { runs: 3, cost: 0.75 },
    latestResults: [{ name: 'Often', heading: 'Digest', text: 'Number 3' }, { name: 'Rare' }],
  })
  expect((await look('7d', await t.addMember('member'))).latestResults).toEqual([])
})

test('each kind of need reaches those who can see it and nobody else, and every count equals its list', async () => {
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
  const [trouble] = (await t.call(owner, 'getOverview', {})).needs
  expect(trouble.items[1].message).toMatch(/^“No such folder” — .* Its last run failed\.$/)
  expect((await t.call(owner, 'getOverview', {})).tokensToday).toMatchObject({
    total: 1599,
    resetsAt: '2027-03-02T00:00:00.000Z',
    agents: [{ near: true }, { near: false }],
  })
  expect(await needsOf(t, await t.addMember('member'))).toEqual({})
  expect(await needsOf(t, await t.addWorkspace('other'))).toEqual({})

  const { id: missionId } = await t.call(t.admin, 'createMission', { name: 'Not the owner’s' })
  const asked = { workspaceId: owner.workspaceId, agentId: broken.id, missionId, actorId: owner.userId, input: {} }
  const more = [
    { state: 'timed_out', open: false, dueAt: TEST_START },
    { state: 'failed', open: false, dueAt: later(TEST_START, -DAY), scheduleId: stopped.id, startedAt: TEST_START },
    { state: 'pending_approval', open: true, dueAt: TEST_START },
  ] as const
  await t.studio.db.run.createMany({ data: more.map((run) => ({ ...asked, ...run, id: newId(), origin: 'manual' })) })
  for (const actor of [owner, t.admin]) {
    const counts = await countsOf(t, actor)
    expect(Object.fromEntries(counts)).toMatchObject({ [NEED_LISTS.failed]: 2, approvals: 2 })
    for (const [address, count] of counts) expect(await lengthOfList(t, actor, address), address).toBe(count)
  }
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
