import { range } from 'es-toolkit'
import { expect, test } from 'vitest'
import { MINUTE, SECOND } from '@/lib/base/time'
import { setSchedulable } from '@/test/history'
import { createTestStudio } from '@/test/studio'
import { pauseMany } from './bulk'

test('bad terms are refused by field, and nothing is stored', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  const cases = [
    [{ cron: '61 * * * *' }, 'cron'],
    [{ timezone: 'Europe/Pariss' }, 'timezone'],
    [{ startsAt: '2027-05-01T00:00:00Z', endsAt: '2027-04-01T00:00:00Z' }, 'endsAt'],
    [{ endsAt: '2027-01-01T00:00:00Z' }, 'endsAt'],
    [{ calendarIds: ['nope'] }, 'calendarIds'],
    [{ input: { text: 'x'.repeat(300_000) } }, 'input'],
  ]
  for (const [terms, field] of cases) {
    await expect(t.addSchedule(agent, terms)).rejects.toMatchObject({ code: 'invalid_input', details: { field } })
  }
  await setSchedulable(t, agent, false)
  await expect(t.addSchedule(agent)).rejects.toMatchObject({ code: 'not_schedulable' })
  expect((await t.call(t.admin, 'listSchedules', {})).total).toBe(0)
})

test('the list pages through trouble first, and searches for wildcards as text', async () => {
  const t = await createTestStudio()
  const [sound, withdrawn] = [await t.addAgent('sound'), await t.addAgent('withdrawn')]
  for (const index of range(5)) await t.addSchedule(index % 2 ? withdrawn : sound, { name: `Report ${index}` })
  await t.addSchedule(sound, { name: '100% done' })
  await setSchedulable(t, withdrawn, false)

  const names = []
  let cursor: string | undefined
  do {
    const page = await t.call(t.admin, 'listSchedules', { sort: 'trouble', limit: 1, cursor })
    names.push(...page.items.map(({ name }) => name))
    cursor = page.nextCursor
  } while (cursor)
  expect(names).toEqual(['Report 1', 'Report 3', '100% done', 'Report 0', 'Report 2', 'Report 4'])
  expect((await t.call(t.admin, 'listSchedules', { search: '%' })).total).toBe(1)
})

test('a bulk change says beforehand exactly what it then does', async () => {
  const t = await createTestStudio()
  const member = await t.addMember('member')
  const agent = await t.addAgent('writer', { maxConcurrentTasks: 1 })
  agent.onStart = () => ({ status: 'running' })
  for (const by of [t.admin, t.admin, member]) await t.addSchedule(agent, {}, by)
  await t.advance(MINUTE)

  const ids = (await t.call(t.admin, 'listSchedules', {})).items.map(({ id }) => id)
  for (const which of [{}, ids]) {
    const allButOne = await t.call(t.admin, 'pauseSchedules', { which, except: [ids[0]], dryRun: true })
    expect(allButOne).toMatchObject({ changed: 2, refused: [] })
  }

  const foreseen = await t.call(t.admin, 'pauseSchedules', { which: {}, dryRun: true })
  expect(foreseen).toMatchObject({ changed: 3, waitingRunsCancelled: 2, runningJobs: 1 })
  expect(await t.call(t.admin, 'pauseSchedules', { which: {} })).toEqual(foreseen)
  expect((await t.call(t.admin, 'listRuns', { state: 'cancelled' })).items).toHaveLength(2)
  expect(await t.call(t.admin, 'resumeSchedules', { which: {} })).toMatchObject({
    changed: 2,
    refused: [{ count: 1 }],
    firstRunAt: '2027-03-01T08:02:00.000Z',
  })
})

test('a bulk change goes in steps, and a pause takes in its first every schedule that is about to start', async () => {
  const t = await createTestStudio()
  const { db } = t.studio
  const agent = await t.addAgent('writer')
  // The imminent ones are made last, and are more than a step holds.
  const schedules = range(260).map((index) => ({ name: `${index}`, cron: index < 150 ? '0 9 * * *' : '* * * * *' }))
  await t.call(t.admin, 'applyConfig', { yaml: JSON.stringify({ agents: [{ name: 'writer', schedules }] }) })
  await t.advance(29 * SECOND)

  // The second step fails, as it would if the node died.
  let stepCount = 0
  const $transaction = (work) => (++stepCount === 2 ? Promise.reject(new Error('died')) : db.$transaction(work))
  const dying = new Proxy(db, { get: (_, name) => (name === '$transaction' ? $transaction : db[name]) })
  await expect(pauseMany({ ...t.studio, db: dying }, t.admin, { which: {}, dryRun: false })).rejects.toThrow('died')
  await t.advance(2 * SECOND)
  expect(await db.run.count({ where: { agentId: agent.id } })).toBe(0)

  expect(await t.call(t.admin, 'pauseSchedules', { which: {} })).toMatchObject({ changed: 150, alreadySo: 110 })
  expect(await t.call(t.admin, 'resumeSchedules', { which: {} })).toMatchObject({
    changed: 260,
    firstRunAt: '2027-03-01T08:02:00.000Z',
  })
})

test("an admin may pause an owner's schedule, but not bring its pause to an end", async () => {
  const t = await createTestStudio()
  const owner = await t.addMember('member')
  const { id } = await t.addSchedule(await t.addAgent('writer'), {}, owner)
  await t.call(t.admin, 'pauseSchedule', { id })
  await expect(t.call(t.admin, 'resumeSchedule', { id })).rejects.toMatchObject({ code: 'forbidden' })
  const again = await t.call(t.admin, 'pauseSchedule', { id, until: '2027-03-01T08:05:00Z' })
  expect(again.pause.until).toBeNull()
})

test('runs page by cursor with none lost or repeated, even when many are due together', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  for (const _ of range(4)) await t.addSchedule(agent)
  await t.advance(2 * MINUTE)
  const first = await t.call(t.admin, 'listRuns', { limit: 5 })
  const second = await t.call(t.admin, 'listRuns', { limit: 5, cursor: first.nextCursor })
  expect([...first.items, ...second.items].map(({ id }) => id).sort()).toEqual(agent.starts.map(({ id }) => id).sort())
  expect([agent.starts.length, second.nextCursor]).toEqual([8, null])
})

test("when a mission changes hands, its starts become the new owner's", async () => {
  const t = await createTestStudio()
  const [heir, viewer] = [await t.addMember('member'), await t.addMember('viewer')]
  const agent = await t.addAgent('writer')
  const { missionId: id } = await t.addSchedule(agent)
  await expect(t.call(t.admin, 'updateMission', { id, ownerIds: [viewer.userId] })).rejects.toMatchObject({
    code: 'invalid_input',
  })
  await t.call(t.admin, 'updateMission', { id, ownerIds: [heir.userId] })
  await t.advance(MINUTE)
  expect(agent.starts.map(({ userId }) => userId)).toEqual([heir.userId])
})
