import { expect, onTestFinished, test } from 'vitest'
import { controllerOptions, startJob } from '@/test/remote'
import { createTestStudio } from '@/test/studio'
import { startExampleAgents } from '.'
import { hostReport } from './host-report'

async function withExamples() {
  const t = await createTestStudio()
  onTestFinished((await startExampleAgents(controllerOptions(t))).close)
  async function finish(name, input) {
    const id = await startJob(t, name, input)
    const read = () => t.call(t.admin, 'getRun', { id })
    await expect.poll(async () => (await read()).finishedAt).not.toBeNull()
    return read()
  }
  return { t, finish }
}

test('the examples do their work, and reject unknown input keys', async () => {
  const { finish } = await withExamples()
  expect(await finish('prime-counter', { below: 100 })).toMatchObject({ result: 'There are 25 primes below 100.' })
  expect(await finish('prime-counter', { below: 100, scheduleId: 'a' })).toMatchObject({
    state: 'failed',
    reason: 'refused',
    message: expect.stringContaining('scheduleId'),
  })

  const input = { title: 'Check', measures: ['memory'], check_disk: true, folder: 'temporary' }
  expect(hostReport.check({ ...input, cron: '* * * * *' })).toContain('cron')
  expect((await finish('host-report', input)).result).toMatch(/^Check\nmemory: [\d.]+% in use\ndisk: [\d.]+% in use$/)
  expect(await finish('host-report', { ...input, limits: [{ measure: 'memory', percent: 0 }] })).toMatchObject({
    state: 'failed',
    message: expect.stringContaining('above the limit of 0%'),
  })
})

test('the switchboard makes the prime counter withdraw and return', async () => {
  const { t, finish } = await withExamples()
  const { id } = await t.addSchedule({ slug: 'prime-counter' })
  const read = () => t.call(t.admin, 'getSchedule', { id })

  await finish('switchboard', { change: 'withdraw' })
  expect(await read()).toMatchObject({ pauseReason: 'capability_withdrawn', blocked: { resume: expect.any(String) } })
  await finish('switchboard', { change: 'return' })
  expect(await read()).toMatchObject({ state: 'paused', blocked: { resume: null } })
})

test("the announcer's draft is reviewed, and the changed text is the run's result", async () => {
  const { t } = await withExamples()
  const id = await startJob(t, 'announcer', { title: 'News', points: 'Tea' })
  const read = () => t.call(t.admin, 'getRun', { id })
  await expect
    .poll(read)
    .toMatchObject({ requests: [{ kind: 'form', form: { document: { text: '# News\n\n- Tea' } } }] })

  const requestId = (await read()).requests[0].id
  await t.call(t.admin, 'answerRequest', { id, requestId, input: { text: '# News\n\n- Coffee', approved: true } })
  await expect.poll(read).toMatchObject({
    state: 'succeeded',
    result: '# News\n\n- Coffee',
    cases: [{ metadata: { edited: true } }],
  })
})
