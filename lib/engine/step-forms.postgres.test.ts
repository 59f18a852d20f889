import { expect, test } from 'vitest'
import { MINUTE, SECOND } from '@/lib/base/time'
import { quickAgent, serveRawAgents, startJob } from '@/test/remote'
import { createTestStudio } from '@/test/studio'

const SUBMIT = 'step.awaiting.submit'
const APPROVED = { id: 'approved', label: 'Approve' }
const AWAITING = { reason: 'human_input', surface: 'case.step.awaiting', action: SUBMIT, fields: [APPROVED] }
const FORM = { document: { type: 'Form', title: 'Review', fields: [{ ...APPROVED, type: 'boolean' }] } }

function stateOf(status, stepStatuses) {
  const cases = Object.entries(stepStatuses).map(([id, status]) => ({
    id,
    steps: [{ id: 'review', status, awaiting: status === 'awaiting' ? AWAITING : null }],
  }))
  return { result: { status: 'ok', job_state: { job: { status }, cases } } }
}

/** Like the SDK, this agent takes every copy of a submit. A reply of null cuts the connection. */
async function setUp(replies, options?) {
  const t = await createTestStudio()
  const received = await serveRawAgents(t, [quickAgent('reviewer', options)], ({ action, surface }, response) => {
    const reply = replies[action ?? surface]
    if (reply === null) response.destroy()
    else response.end(JSON.stringify({ jsonrpc: '2.0', ...reply }))
  })
  const id = await startJob(t, 'reviewer')
  await t.advance(SECOND)
  const read = () => t.call(t.admin, 'getRun', { id })
  async function answer(input) {
    await t.call(t.admin, 'answerRequest', { id, requestId: (await read()).requests[0].id, input })
    await t.advance(SECOND)
  }
  const sent = (name) =>
    received.map(({ params }) => params).filter(({ action, surface }) => (action ?? surface) === name)
  return { t, id, read, answer, sent }
}

test('a submit that may have arrived is not sent again, and the answer to a submit can end the job', async () => {
  const awaiting = stateOf('active', { north: 'awaiting' })
  const replies = {
    'job.start': awaiting,
    'job.sync': awaiting,
    'case.step.awaiting': { result: FORM },
    [SUBMIT]: null,
  }
  const { t, id, read, answer, sent } = await setUp(replies)
  expect(await read()).toMatchObject({
    message: 'The run is waiting for someone to submit the form “Review”.',
    requests: [{ kind: 'form', title: 'Review', form: { fields: [{ id: 'approved' }] } }],
  })

  await answer({})
  await t.restart()
  await t.advance(2 * MINUTE)
  const address = { job_id: id, case_id: 'north', step_id: 'review', surface: 'case.step.awaiting' }
  expect(sent(SUBMIT)).toMatchObject([{ ...address, input: { approved: false } }])
  expect(sent('case.step.awaiting')).toMatchObject([address])
  expect((await read()).requests).toMatchObject([{ state: 'open', problem: expect.any(String) }])

  // The SDK's demo says that it awaits at every sync, even after this.
  replies[SUBMIT] = stateOf('completed', { north: 'completed' })
  await answer({ approved: true })
  await t.advance(MINUTE)
  expect(sent(SUBMIT)).toHaveLength(2)
  expect(await read()).toMatchObject({ state: 'succeeded', requests: [] })
  expect(JSON.stringify(await read())).not.toContain('human_input')
})

test('each awaiting step has its request, which goes when the step moves on and returns if it asks anew', async () => {
  const both = stateOf('awaiting', { north: 'awaiting', south: 'awaiting' })
  const south = stateOf('awaiting', { north: 'completed', south: 'awaiting' })
  const replies = { 'job.start': both, 'job.sync': both, 'case.step.awaiting': null, [SUBMIT]: south }
  const { t, read, answer, sent } = await setUp(replies)
  const titles = async () => (await read()).requests.filter(({ state }) => state === 'open').map(({ title }) => title)
  expect(await titles()).toEqual([])
  expect((await read()).cases[0].steps).toMatchObject([{ formMissing: true }])

  replies['case.step.awaiting'] = { result: FORM }
  await t.advance(5 * SECOND)
  expect(await titles()).toEqual(['north: Review', 'south: Review'])
  replies['job.sync'] = south
  await t.advance(10 * SECOND)
  expect(await titles()).toEqual(['south: Review'])

  await answer({ approved: true })
  await t.advance(20 * SECOND)
  expect(await titles()).toEqual([])
  await t.advance(2 * MINUTE)
  expect(await titles()).toEqual(['south: Review'])
  expect(sent(SUBMIT)).toHaveLength(1)
})

test("an agent with no sync and no form is asked with its step's fields, once", async () => {
  const replies = {
    'job.start': stateOf('awaiting', { north: 'awaiting' }),
    'case.step.awaiting': { error: { code: -32011, message: 'No handler' } },
    [SUBMIT]: { result: { status: 'ok' } },
  }
  const { t, read, answer } = await setUp(replies, { sync: false })
  expect((await read()).requests).toMatchObject([{ form: { fields: [{ id: 'approved', type: 'boolean' }] } }])
  await answer({ approved: true })
  await t.advance(2 * MINUTE)
  expect(await read()).toMatchObject({ state: 'running', reason: null, requests: [] })
})
