import { range } from 'es-toolkit'
import { expect, test } from 'vitest'
import { DAY, MINUTE, SECOND } from '@/lib/base/time'
import { chargeRuns } from '@/lib/workflows/execution/charge'
import { historyOf, runsOf } from '@/test/history'
import { createTestStudio } from '@/test/studio'

async function setUp(columns = {}, settings = {}) {
  const t = await createTestStudio({ settings })
  const agent = await t.addAgent('writer', columns)
  const schedule = await t.addSchedule(agent)
  async function post(path = 'writer/schedule/trigger', { body = {}, headers = {} } = {}) {
    const response = await fetch(`${t.origin}/api/agents/${path}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${t.apiKey}`, 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    })
    return { status: response.status, retryAfter: response.headers.get('retry-after'), body: await response.json() }
  }
  return { t, agent, schedule, post, history: () => historyOf(t, schedule) }
}

test('permissions.trigger hides the agent from a caller, and is not applied to a slot', async () => {
  const { t, agent, schedule, post, history } = await setUp()
  await t.call(t.admin, 'updateAgent', { name: 'writer', permissions: { trigger: [] } })
  for (const way of ['schedule/trigger', 'execute']) {
    expect(await post(`writer/${way}`)).toEqual({ ...(await post(`nobody/${way}`)), status: 404 })
  }
  await expect(t.addSchedule(agent)).rejects.toMatchObject({ code: 'forbidden' })
  await expect(t.call(t.admin, 'updateSchedule', { id: schedule.id, name: 'x' })).rejects.toMatchObject({
    code: 'forbidden',
  })
  await t.advance(MINUTE)
  expect(await history()).toEqual(['08:01 succeeded'])
})

test("by default only the mission's owners and admins may start, and a listed role may too", async () => {
  const { t, schedule } = await setUp()
  const member = await t.addMember('member')
  await expect(t.call(member, 'triggerSchedule', { id: schedule.id })).rejects.toMatchObject({ code: 'not_found' })
  await t.call(t.admin, 'updateAgent', { name: 'writer', permissions: { trigger: ['member'] } })
  const { runId } = await t.call(member, 'triggerAgentSchedule', { name: 'writer' })
  expect((await t.call(member, 'listRuns', {})).items.map(({ id }) => id)).toEqual([runId])
})

test("a caller's start rate holds under concurrent calls, and is not applied to a slot", async () => {
  const { t, post, history } = await setUp({}, { startsPerMinute: { admin: 3, member: 1 } })
  const answers = await Promise.all(range(6).map(() => post()))
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 429, 429, 429])
  await t.advance(40 * SECOND)
  expect(await post()).toMatchObject({ status: 429, retryAfter: '20' })
  expect(await history()).toContain('08:01 succeeded')
  await t.advance(20 * SECOND)
  expect((await post()).status).toBe(200)
})

test('a disabled agent answers 403, and its slot is skipped', async () => {
  const { t, post, history } = await setUp({ enabled: false })
  expect(await post()).toMatchObject({ status: 403, body: { error: { code: 'agent_disabled' } } })
  await t.advance(MINUTE)
  expect(await history()).toEqual(['08:01 skipped agent_disabled'])
})

test('a built-in agent with no provider answers 503, and its slot is skipped', async () => {
  const t = await createTestStudio()
  const at = t.clock.now()
  await t.studio.db.agent.create({
    data: {
      workspaceId: t.admin.workspaceId,
      slug: 'digest',
      displayName: 'Digest',
      kind: 'builtin',
      schedulable: true,
      startable: true,
      createdAt: at,
      capabilityChangedAt: at,
    },
  })
  const schedule = await t.addSchedule({ slug: 'digest' }, { input: { taskPrompt: 'Sum up.' } })
  await expect(t.call(t.admin, 'triggerSchedule', { id: schedule.id })).rejects.toMatchObject({ code: 'no_provider' })
  await t.advance(MINUTE)
  expect(await historyOf(t, schedule)).toEqual(['08:01 skipped no_provider'])
})

test('a spent budget stops running jobs, skips slots and answers 429 until midnight UTC', async () => {
  const { t, agent, post, history } = await setUp({ maxTokensPerDay: 1000 })
  agent.onStart = () => ({ status: 'running' })
  await t.advance(MINUTE)
  const stored = await t.studio.db.agent.findUniqueOrThrow({ where: { id: agent.id } })
  const charges = [{ runId: agent.starts[0].id, tokens: 1000, cost: null }]
  await t.studio.db.$transaction((tx) => chargeRuns(t.studio, tx, [stored], charges, t.clock.now()))
  await t.advance(30 * SECOND)
  expect(await history()).toEqual(['08:01 cancelled token_budget', '08:02 skipped token_budget'])
  expect(await post()).toMatchObject({ status: 429, retryAfter: String(16 * 3600 - 120) })
  await t.restart((16 * 60 - 2) * MINUTE)
  expect((await post()).status).toBe(200)
})

test('approval holds callers and slots, expires at the next slot, and checks the other guards again', async () => {
  const { t, agent, schedule, post, history } = await setUp({ approvalMode: 'all' })
  const asked = await post()
  expect(asked).toMatchObject({ status: 202, body: { status: 'pending_approval' } })
  await t.advance(2 * MINUTE)
  expect(await history()).toEqual([
    'manual pending_approval approval',
    '08:01 skipped approval_expired',
    '08:02 pending_approval approval',
  ])
  expect(agent.starts).toEqual([])
  await t.call(t.admin, 'approveRun', { id: (await runsOf(t, schedule))[2].id, note: 'Fine' })
  await t.advance(30 * SECOND)
  await t.call(t.admin, 'rejectRun', { id: (await runsOf(t, schedule))[3].id })
  await t.call(t.admin, 'updateAgent', { name: 'writer', enabled: false })
  await t.call(t.admin, 'approveRun', { id: asked.body.runId })
  expect(await history()).toEqual([
    'manual skipped agent_disabled',
    '08:01 skipped approval_expired',
    '08:02 succeeded',
    '08:03 skipped rejected',
  ])
})

test('a member may not approve their own request, which expires after a day', async () => {
  const t = await createTestStudio()
  const member = await t.addMember('member')
  const schedule = await t.addSchedule(
    await t.addAgent('writer', { approvalMode: 'all' }),
    { cron: '0 0 1 1 *' },
    member,
  )
  const { runId: id } = await t.call(member, 'triggerSchedule', { id: schedule.id })
  await expect(t.call(member, 'approveRun', { id })).rejects.toMatchObject({ code: 'forbidden' })
  await t.advance(DAY)
  expect(await historyOf(t, schedule)).toEqual(['manual skipped approval_expired'])
})

test('without room, callers queue and start in order, and a slot waits until its next one', async () => {
  const { t, agent, post, history } = await setUp({ maxConcurrentTasks: 1 })
  agent.onStart = () => ({ status: agent.starts.length === 1 ? 'running' : 'succeeded' })
  const answers = [await post(), await post(), await post()]
  expect(answers.map(({ status, body }) => [status, body.status])).toEqual([
    [200, 'started'],
    [202, 'queued'],
    [202, 'queued'],
  ])
  await t.advance(100 * SECOND)
  await t.restart()
  expect((await history()).slice(3)).toEqual(['08:01 skipped no_capacity', '08:02 queued no_capacity'])
  agent.jobs.set(agent.starts[0].id, { status: 'succeeded' })
  await t.advance(40 * SECOND)
  expect(agent.starts.slice(0, 3).map(({ id }) => id)).toEqual(answers.map(({ body }) => body.runId))
  expect((await history()).at(-1)).toBe('08:02 succeeded')
})

test('concurrent callers and slots never pass the limit on running jobs', async () => {
  const { t, agent, post } = await setUp({ maxConcurrentTasks: 3 })
  agent.onStart = () => ({ status: 'running' })
  await Promise.all(range(12).map(() => post()))
  await t.advance(MINUTE)
  expect(agent.jobs.size).toBe(3)
})

test('the action rate queues a caller until the minute has passed, and does not delay a slot', async () => {
  const { t, agent, post } = await setUp({ maxActionsPerMinute: 1 })
  await post()
  expect(await post()).toMatchObject({ status: 202, body: { status: 'queued' } })
  await t.advance(MINUTE + SECOND)
  expect(agent.starts.map(({ at }) => at.toISOString().slice(11, 18))).toEqual(['08:00:3', '08:01:0', '08:01:3'])
})

test('one Idempotency-Key starts one job, and cannot serve another request', async () => {
  const { t, agent, post } = await setUp()
  const headers = { 'idempotency-key': 'click-1' }
  const [one, two] = await Promise.all([post(undefined, { headers }), post(undefined, { headers })])
  expect(two).toEqual(one)
  expect((await post('writer/execute', { headers, body: { input: {} } })).status).toBe(409)
  await t.advance(SECOND)
  expect(agent.starts).toHaveLength(1)
})

test('with several schedules, the caller is given the list to pick from', async () => {
  const { t, agent, schedule, post } = await setUp()
  await t.addSchedule(agent, { name: 'Other' })
  const { status, body } = await post()
  expect([status, body.error.schedules.map(({ name }) => name)]).toEqual([409, ['Digest', 'Other']])
  expect((await post(undefined, { body: { scheduleId: schedule.id } })).status).toBe(200)
})
