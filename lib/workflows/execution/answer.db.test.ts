import { expect, test } from 'vitest'
import { DAY, HOUR, later, MINUTE, SECOND } from '@/lib/base/time'
import { reopenRestoredRequests } from '@/lib/subjects/runs/requests/store'
import { deleteOldRuns } from '@/lib/workflows/operations/retention-sql'
import { createAlertsTest } from '@/test/alerts'
import { historyOf, runsOf } from '@/test/history'
import { createTestStudio } from '@/test/studio'

const EMAIL = {
  key: 'call-1',
  kind: 'tool',
  server: 'Mail',
  tool: 'send_email',
  arguments: { to: 'all@example.com', text: 'Hello' },
  inputSchema: { type: 'object', properties: { to: { type: 'string' } }, required: ['to'] },
}
const QUESTION = { key: 'ask-1', kind: 'question', question: 'Which tone?', choices: ['Warm', 'Formal'] }

const suspendedFor = (...requests) => ({ status: 'awaiting', requests, suspended: true })

test('a held call takes no place or time, skips slots by name, and is answered once through a restart', async () => {
  const { t, mailbox, inbox } = await createAlertsTest()
  const owner = await t.addMember('member')
  const agent = await t.addAgent('mailer', { maxConcurrentTasks: 1, timeoutSeconds: 60 })
  agent.onStart = ({ input }) => (input.quick ? { status: 'succeeded' } : suspendedFor(EMAIL, QUESTION))
  const schedule = await t.addSchedule(agent, { cron: '1,30 8 * * *' }, owner)
  await t.advance(45 * SECOND)
  const [{ id, requests, message }] = await runsOf(t, schedule)
  expect(message).toBe('The run is waiting for approval to call “send_email”.')
  expect(requests).toMatchObject([{ preview: 'to: all@example.com · text: Hello' }, { title: 'Which tone?' }])
  await expect.poll(() => mailbox.emails).toMatchObject([{ text: expect.stringContaining(`/w/acme/approvals/${id}`) }])
  expect(await inbox(owner)).toMatchObject([{ title: 'A tool call of “Digest” awaits approval' }])
  expect(await inbox()).toEqual([])
  expect((await t.call(owner, 'listRuns', { forPerson: true })).items).toMatchObject([{ id }])
  expect(await t.call(owner, 'getWorkspace', {})).toMatchObject({ awaitingRuns: 1 })

  const explain = () => t.call(owner, 'explainSchedule', { id: schedule.id, at: '2027-03-01T08:30:00Z' })
  expect((await explain()).message).toMatch(/waiting for approval to call “send_email”.+is skipped/)
  expect(await t.call(owner, 'getSchedule', { id: schedule.id })).toMatchObject({
    nextSkip: { at: '2027-03-01T08:30:00.000Z', reason: 'overlap' },
    nextRunAt: '2027-03-08T08:01:00.000Z',
  })
  expect(await t.call(t.admin, 'executeAgent', { name: 'mailer', input: { quick: true } })).toMatchObject({
    status: 'started',
  })
  await t.jump(28 * MINUTE)
  await t.advance(2 * MINUTE)
  expect(await historyOf(t, schedule)).toEqual(['08:01 running awaiting', '08:30 skipped overlap'])
  expect((await explain()).message).toContain('was still waiting for approval to call “send_email”')

  await t.restart(HOUR)
  const [call, question] = requests.map((request) => ({ id, requestId: request.id }))
  await expect(t.call(owner, 'answerRequest', { ...call, approve: true, input: { to: 5 } })).rejects.toMatchObject({
    details: { field: 'input.to' },
  })
  const changed = { ...call, approve: true, input: { to: 'team@example.com', text: 'Hello' } }
  const tries = await Promise.allSettled([owner, t.admin].map((actor) => t.call(actor, 'answerRequest', changed)))
  expect(tries.map(({ reason }) => reason?.code ?? 'done').sort()).toEqual(['conflict', 'done'])
  await t.advance(5 * SECOND)
  expect(agent.answers).toEqual([])
  expect(await t.call(owner, 'getRunRequest', call)).toMatchObject({ preview: 'to: team@example.com · text: Hello' })

  agent.onAnswer = () => ({ status: 'running' })
  await t.call(owner, 'answerRequest', { ...question, input: ' warm' })
  await t.advance(30 * SECOND)
  expect(agent.answers.toSorted((a, b) => a.state.localeCompare(b.state))).toMatchObject([
    { state: 'answered', input: { answer: 'Warm' } },
    { state: 'approved', input: changed.input },
  ])
  expect(await t.call(owner, 'getRun', { id })).toMatchObject({ state: 'running', reason: null, requests: [] })
  expect(await inbox(owner)).not.toContainEqual(expect.objectContaining({ title: expect.stringContaining('awaits') }))
  const { items } = await t.call(t.admin, 'listAudit', {})
  expect(items.filter(({ action }) => action === 'run.request_approved')).toMatchObject([
    { details: { arguments: { to: { from: 'all@example.com', to: 'team@example.com' }, text: 'Hello' } } },
  ])
  // Only the time that it works counts towards its timeout.
  await t.advance(MINUTE)
  expect(await t.call(owner, 'getRun', { id })).toMatchObject({ state: 'timed_out' })
})

test('a request escalates and expires unexecuted, and its starter cannot approve it', async () => {
  const { t, inbox } = await createAlertsTest()
  const [owner, outsider] = [await t.addMember('member'), await t.addMember('member')]
  const agent = await t.addAgent('mailer', { approvalExpirySeconds: 120, approvalEscalateSeconds: 60 })
  agent.onStart = () => suspendedFor(EMAIL)
  const schedule = await t.addSchedule(agent, { cron: '@yearly' }, owner)
  const { runId: id } = await t.call(owner, 'triggerSchedule', { id: schedule.id })
  await t.advance(10 * SECOND)
  const answer = { id, requestId: (await t.call(owner, 'getRun', { id })).requests[0].id, approve: true }
  await expect(t.call(owner, 'answerRequest', answer)).rejects.toMatchObject({ code: 'forbidden' })
  const kinds = async (actor) => (await inbox(actor)).flatMap(({ groups }) => groups.map(({ kind }) => kind)).sort()
  // No owner may approve it, so the admins hear at once.
  expect([await kinds(owner), await kinds(t.admin)]).toEqual([[], ['job_awaiting']])

  await t.advance(MINUTE)
  expect(await kinds(t.admin)).toEqual(['job_awaiting', 'request_escalated'])
  await t.advance(MINUTE)
  expect(agent.answers).toMatchObject([{ state: 'expired' }])
  await expect(t.call(t.admin, 'answerRequest', answer)).rejects.toMatchObject({ code: 'conflict' })
  expect(await kinds(t.admin)).toEqual([])
  expect((await t.call(owner, 'listDecisions', {})).items).toMatchObject([{ title: 'send_email', state: 'expired' }])
  expect((await t.call(outsider, 'listDecisions', {})).items).toEqual([])
})

test('a request outlives a pause and a deletion, and ends with a stop, a withdrawal or retention', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('mailer')
  agent.onStart = () => suspendedFor(EMAIL)
  const schedule = await t.addSchedule(agent)
  await t.advance(35 * SECOND)
  const read = (id) => t.call(t.admin, 'getRun', { id })
  const [{ id, requests }] = await runsOf(t, schedule)
  const approve = () => t.call(t.admin, 'answerRequest', { id, requestId: requests[0].id, approve: true })
  await t.call(t.admin, 'pauseSchedule', { id: schedule.id })
  await t.call(t.admin, 'deleteSchedule', { id: schedule.id })
  const { runId: other } = await t.call(t.admin, 'executeAgent', { name: 'mailer' })
  await t.advance(SECOND)

  // A freeze holds the answer back, and a restore asks for it again.
  await t.call(t.admin, 'freezeWorkspace', {})
  expect(await approve()).toMatchObject({ reason: 'resuming', requests: [] })
  await t.advance(10 * SECOND)
  await t.studio.db.$transaction((tx) => reopenRestoredRequests(tx, t.clock.now()))
  expect(await read(id)).toMatchObject({
    reason: 'awaiting',
    requests: [{ problem: expect.stringContaining('backup') }],
  })
  await approve()
  await t.call(t.admin, 'stopRun', { id })
  await t.call(t.admin, 'unfreezeWorkspace', {})
  await t.advance(10 * SECOND)
  expect(await read(id)).toMatchObject({ state: 'cancelled', settledRequests: [{ delivery: 'dropped' }] })

  await t.studio.db.agent.update({ where: { id: agent.id }, data: { kind: 'builtin' } })
  await t.call(t.admin, 'retireAgent', { name: 'mailer' })
  await t.advance(10 * SECOND)
  expect(await read(other)).toMatchObject({
    state: 'cancelled',
    reason: 'capability_withdrawn',
    settledRequests: [{ state: 'withdrawn' }],
  })
  expect(agent.answers).toEqual([])
  await deleteOldRuns(t.studio.db, later(t.clock.now(), DAY), 100)
  expect(await t.studio.db.runRequest.count()).toBe(0)
})
