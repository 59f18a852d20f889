import { expect, test } from 'vitest'
import { DAY, MINUTE, SECOND } from '@/lib/base/time'
import { CUT_MARK } from '@/lib/forms/fit-result'
import { loadBriefing } from '@/lib/subjects/schedules/run-briefing'
import { failure } from '@/test/scripted-agent'
import { createTestStudio, TEST_START } from '@/test/studio'

test('a retried attempt, the page and Run again have the text of the first attempt, and a queued run looks back on the one ahead', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('watcher')
  const input = {
    days: [{ from: '{{studio.yesterday}}', to: '{{ studio.date }}' }],
    window: '{{studio.since}}/{{studio.now}}',
    seen: '{{studio.previousResult}}',
    other: '{{name}}',
  }
  // It is still 28 February in Honolulu.
  const { id } = await t.addSchedule(agent, { input, timezone: 'Pacific/Honolulu', overlap: 'wait' })
  agent.onStart = () => (agent.starts.length === 1 ? failure('agent_error', false) : { status: 'running' })
  await t.advance(MINUTE + 35 * SECOND)

  const first = {
    days: [{ from: '2027-02-27', to: '2027-02-28' }],
    window: `${TEST_START.toISOString()}/2027-03-01T08:01:00.000Z`,
    seen: '',
    other: '{{name}}',
  }
  expect(agent.starts.map((start) => start.input)).toEqual([first, first])
  expect((await t.call(t.admin, 'getRun', { id: agent.starts[0].id })).input).toEqual(first)

  // It is too long to be held in memory, and looks like a placeholder itself.
  const result = `{{studio.date}} $& ${'x'.repeat(10_000)}`
  agent.jobs.set(agent.starts[0].id, { status: 'succeeded', result })
  agent.onStart = () => ({ status: 'failed', result: 'Half an answer' })
  await t.advance(40 * SECOND)
  const queued = agent.starts[2]
  expect(queued.input).toMatchObject({ seen: result, window: `2027-03-01T08:01:00.000Z/${queued.at.toISOString()}` })

  await t.call(t.admin, 'pauseSchedule', { id })
  await t.call(t.admin, 'rerun', { id: queued.id })
  await t.advance(SECOND)
  await t.call(t.admin, 'triggerSchedule', { id })
  await t.advance(SECOND)
  await t.call(t.admin, 'executeAgent', { name: 'watcher', input, timezone: 'pacific/honolulu' })
  await t.advance(SECOND)
  const [again, manual, unscheduled] = agent.starts.slice(3).map((start) => start.input)
  expect(again).toEqual(queued.input)
  expect(manual).toMatchObject({ days: first.days, seen: result })
  expect(unscheduled).toMatchObject({ days: first.days, seen: '', window: expect.stringMatching(/^2027-02-28T08:02/) })
})

test('a late run has its own date, and what it looks back on outlives retention and runs with nothing new', async () => {
  const t = await createTestStudio({ settings: { retentionDays: 1 } })
  const { db } = t.studio
  const form = { fields: [{ id: 'seen', label: 'Seen', type: 'text', validation: { max_length: 20 } }] }
  const agent = await t.addAgent('watcher', { form })
  const input = { day: '{{studio.date}}', since: '{{studio.since}}', seen: '{{studio.previousResult}}' }
  const terms = { cron: '1 8 1,2,6 3 *', missed: 'all', catchUpSeconds: (3 * DAY) / SECOND }
  const watcher = await t.addSchedule(agent, { ...terms, input })
  const plain = await t.addSchedule(agent, { cron: '1 8 1 3 *' })
  agent.onStart = () => ({ status: 'succeeded', result: 'Three tickets are open' })
  await t.advance(MINUTE)
  agent.onStart = () => ({ status: 'succeeded', result: 'All quiet', nothingNew: true })
  await t.restart(2 * DAY)
  await t.advance(20 * SECOND)
  const seen = `Three tickets are${CUT_MARK}`
  expect(agent.starts.at(-1).input).toEqual({ day: '2027-03-02', since: '2027-03-01T08:01:00.000Z', seen })

  await t.restart(2 * DAY)
  await t.advance(20 * SECOND)
  expect(await db.run.count()).toBe(0)
  expect(await db.prunedSuccess.findUnique({ where: { scheduleId: plain.id } })).toMatchObject({ result: null })
  await t.restart(DAY)
  await t.advance(SECOND)
  expect(agent.starts.at(-1).input).toEqual({ day: '2027-03-06', since: '2027-03-02T08:01:00.000Z', seen })

  await db.schedule.update({ where: { id: watcher.id }, data: { includePreviousResult: true } })
  const briefing = await loadBriefing(db, agent.starts.at(-1).id, t.clock.now())
  expect(briefing).toContain('scheduled for Saturday 2027-03-06 at 08:01 (UTC)')
  expect(briefing).toContain('the one for Tuesday 2027-03-02 at 08:01 (UTC)')
  expect(briefing).toContain('```\nThree tickets are open\n```')
})

test('an unknown name is refused on saving, and stays text in a schedule that has it already', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  const input = { rows: [{ day: '{{studio.yesteday}}' }] }
  const refusal = { details: { field: 'input.rows.0.day', values: { nearest: '{{studio.yesterday}}' } } }
  await expect(t.addSchedule(agent, { input })).rejects.toMatchObject(refusal)
  await expect(t.call(t.admin, 'executeAgent', { name: 'writer', input })).rejects.toMatchObject(refusal)
  await expect(t.addSchedule(agent, { includePreviousResult: true })).rejects.toThrow('Only a built-in agent')

  const { id } = await t.addSchedule(agent)
  await expect(t.call(t.admin, 'updateSchedule', { id, input })).rejects.toMatchObject(refusal)
  await t.studio.db.schedule.update({ where: { id }, data: { input } })
  await t.call(t.admin, 'updateSchedule', { id, name: 'Renamed', input })
  await t.advance(MINUTE)
  expect(agent.starts.map((start) => start.input)).toEqual([input])
})
