import { expect, test } from 'vitest'
import { DAY, HOUR, later, MINUTE, SECOND } from '@/lib/base/time'
import { applyAtStart } from '@/lib/workflows/config/at-start'
import { readConfig } from '@/lib/workflows/config/read'
import { createTestStudio } from '@/test/studio'

test('missions get names of their own, those that share one stay usable, and a workspace is renamed', async () => {
  const t = await createTestStudio()
  const call = (name, input) => t.call(t.admin, name, input)
  const both = await Promise.allSettled(['Sales EU', 'sales   eu'].map((name) => call('createMission', { name })))
  expect(both.map(({ reason }) => reason?.key).sort()).toEqual(['missions.errors.nameTaken', undefined])

  const { id } = await call('createMission', { name: 'Support' })
  await expect(call('updateMission', { id, name: 'SALES EU' })).rejects.toMatchObject({ code: 'conflict' })
  await t.studio.db.mission.update({ where: { id }, data: { name: 'Sales  EU' } })
  await call('updateMission', { id, name: 'SALES  EU', description: 'Stored by 0.1.0' })

  const file = (mission) => JSON.stringify({ agents: [{ name: 'writer', mission, schedule: { cron: '0 9 * * *' } }] })
  await call('applyConfig', { yaml: file('SALES  EU') })
  expect((await call('getMission', { id })).scheduleCount).toBe(1)
  await call('applyConfig', { yaml: file('sales     EU') })
  expect((await call('listMissions', {})).items).toHaveLength(2)

  const rename = (name) => call('updateWorkspace', { name, base: { name: 'acme' } })
  expect(await rename('Команда')).toMatchObject({ name: 'Команда', slug: 'acme' })
  await expect(rename('From a stale tab')).rejects.toMatchObject({ details: { field: 'name' } })
})

test('nothing is added, resumed or started in an archived mission, and restoring it starts nothing', async () => {
  const t = await createTestStudio()
  const call = (name, input) => t.call(t.admin, name, input)
  const [agent] = [await t.addAgent('writer'), await t.addAgent('gated', { approvalMode: 'all' })]
  const { id, missionId, missionName } = await t.addSchedule(agent)
  const timed = await t.addSchedule(agent, { missionId })
  const outside = await t.addSchedule(agent, { cron: '0 9 1 1 *' })
  const until = later(t.studio.clock.now(), HOUR).toISOString()
  await call('pauseSchedule', { id: timed.id, until, note: 'Audit' })
  const { runId } = await call('executeAgent', { name: 'gated', missionId })

  expect((await call('archiveMission', { id: missionId })).archived).toMatchObject({ by: t.admin.name })
  await call('archiveMission', { id: missionId })
  expect(await call('getRun', { id: runId })).toMatchObject({ state: 'cancelled', reason: 'mission_archived' })
  expect((await call('getSchedule', { id: timed.id })).pause).toMatchObject({ note: 'Audit', until: null })
  expect((await call('listMissions', {})).items.map((each) => each.id)).toEqual([outside.missionId])
  expect((await call('listMissions', { state: 'archived' })).items.map((each) => each.id)).toEqual([missionId])
  for (const [name, input] of [
    ['createSchedule', { missionId, agent: 'writer', name: 'New', cron: '0 9 * * *', timezone: 'UTC' }],
    ['updateSchedule', { id: outside.id, missionId }],
    ['resumeSchedule', { id }],
    ['pauseSchedule', { id, until }],
    ['triggerSchedule', { id }],
    ['executeAgent', { name: 'writer', missionId }],
    ['rerun', { id: runId }],
  ]) {
    await expect(call(name, input), name).rejects.toMatchObject({ key: 'missions.errors.archived' })
  }
  expect(await call('resumeSchedules', { which: [id, timed.id] })).toMatchObject({ changed: 0 })
  const yaml = JSON.stringify({ agents: [{ name: 'writer', mission: missionName, schedule: { cron: '0 9 * * *' } }] })
  await expect(call('applyConfig', { yaml })).rejects.toMatchObject({ message: expect.stringContaining('is archived') })
  const now = t.studio.clock.now()
  await applyAtStart(t.studio, readConfig(yaml, { now }), { digest: 'one', modifiedAt: now.toISOString() })
  expect(await call('listSchedules', { missionId, state: 'paused' })).toMatchObject({ total: 3 })
  expect(await call('applyConfig', { yaml })).toMatchObject({ applied: false, warnings: [{}] })

  await call('restoreMission', { id: missionId })
  await t.advance(2 * HOUR)
  expect(await t.studio.db.run.count({ where: { missionId } })).toBe(1)
  expect((await call('resumeSchedule', { id })).state).toBe('active')
  const entries = await t.studio.db.auditEntry.findMany({ where: { subjectId: missionId }, orderBy: { id: 'asc' } })
  expect(entries.map(({ action }) => action)).toEqual(['mission.created', 'mission.archived', 'mission.restored'])
})

test('what a wrong clock ended does not come back to life in a mission that was archived meanwhile', async () => {
  const t = await createTestStudio()
  const endsAt = later(t.clock.now(), DAY).toISOString()
  const { id, missionId } = await t.addSchedule(await t.addAgent('writer'), { cron: '0 9 * * *', endsAt })
  await t.addAgent('gated', { approvalMode: 'all' })
  const { runId } = await t.call(t.admin, 'executeAgent', { name: 'gated', missionId })
  await t.stepClock(30 * DAY)
  await t.advance(20 * SECOND)
  await t.call(t.admin, 'archiveMission', { id: missionId })
  await t.stepClock(-30 * DAY)
  await t.advance(MINUTE / 2)
  const states = [await t.call(t.admin, 'getSchedule', { id }), await t.call(t.admin, 'getRun', { id: runId })]
  expect(states).toMatchObject([{ state: 'paused', pauseReason: 'manual' }, { state: 'skipped' }])
})
