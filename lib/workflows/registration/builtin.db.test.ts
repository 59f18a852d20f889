import { expect, test } from 'vitest'
import { createTestStudio } from '@/test/studio'

const YEARLY = { name: 'Digest', cron: '0 9 1 1 *', timezone: 'UTC', input: { taskPrompt: 'Sum up.' } }

async function setUp() {
  const t = await createTestStudio()
  const call = (name, input) => t.call(t.admin, name, input)
  const provider = await call('createProvider', {
    name: 'Local',
    kind: 'openai-compatible',
    baseUrl: 'http://127.0.0.1:9',
  })
  return { t, call, provider }
}

test('an admin creates, edits, retires and brings back an agent, whose prompts keep their versions', async () => {
  const { t, call, provider } = await setUp()
  const fields = { systemPrompt: 'Secret one.', provider: 'local', model: 'big', maxOutputTokens: 500 }
  const created = await call('createAgent', { name: 'Ticket digest', ...fields, approval: { mode: 'all' } })
  expect(created).toMatchObject({ name: 'ticket-digest', displayName: 'Ticket digest', approval: { mode: 'all' } })
  const { name } = created
  await expect(call('createAgent', { name: 'ticket DIGEST', ...fields })).rejects.toMatchObject({ code: 'conflict' })
  await expect(call('updateAgent', { name, provider: 'Other' })).rejects.toThrow('no provider named “Other”')

  const base = { systemPrompt: 'Secret one.', model: 'big' }
  await call('updateAgent', { name, ...base, systemPrompt: 'Secret two.', base })
  await call('updateAgent', { name, ...base, model: 'small', maxOutputTokens: null, base })
  await expect(call('updateAgent', { name, systemPrompt: 'Three.', base })).rejects.toMatchObject({ code: 'conflict' })
  expect((await call('getAgentDefinition', { name })).definition).toMatchObject({
    ...{ systemPrompt: 'Secret two.', promptVersion: 2 },
    ...{ provider: 'Local', model: 'small', maxOutputTokens: null },
  })
  const { systemPrompt } = await call('getPromptVersion', { name, version: 1 })
  await call('updateAgent', { name, systemPrompt })
  const page = await call('listPromptVersions', { name, limit: 2 })
  expect(page.items).toMatchObject([{ version: 3, authorName: t.admin.name }, { version: 2 }])
  expect((await call('listPromptVersions', { name, cursor: page.nextCursor })).items).toMatchObject([{ version: 1 }])
  expect(JSON.stringify(await call('listAudit', {}))).not.toContain('Secret')

  const { id: missionId } = await call('createMission', { name: 'Support' })
  const { id } = await call('createSchedule', { ...YEARLY, agent: name, missionId })
  await call('retireAgent', { name })
  await expect(call('resumeSchedule', { id })).rejects.toMatchObject({ code: 'not_schedulable' })
  await expect(call('executeAgent', { name, input: YEARLY.input })).rejects.toMatchObject({ code: 'not_schedulable' })
  await call('deleteProvider', { id: provider.id })
  await expect(call('restoreAgent', { name })).rejects.toThrow('no provider named “Local”')
  await call('updateAgent', { name, provider: null })
  await call('restoreAgent', { name })
  expect(await call('getSchedule', { id })).toMatchObject({ state: 'paused', pauseReason: 'capability_withdrawn' })
  expect(await call('resumeSchedule', { id })).toMatchObject({ state: 'active' })
})

test('a draft is one unlisted agent that nobody can schedule, until it is saved once with its schedule', async () => {
  const { t, call } = await setUp()
  const { db } = t.studio
  const counts = async () => [await db.agent.count(), await db.mission.count(), await db.schedule.count()]
  const draft = { id: crypto.randomUUID(), agent: { name: 'Digest', systemPrompt: 'One.' } }
  const detailed = { ...draft, agent: { ...draft.agent, maxSteps: 3 } }
  const [{ name }] = await Promise.all([call('storeAgentDraft', detailed), call('storeAgentDraft', detailed)])
  expect((await call('listAgents', {})).items).toEqual([])
  expect((await call('getOverview', {})).firstStep).toBe('noAgent')
  await expect(call('restoreAgent', { name })).rejects.toMatchObject({ key: 'agents.errors.isDraft' })

  const badCalendar = { ...draft, schedule: { ...YEARLY, calendarIds: [crypto.randomUUID()] } }
  await expect(call('saveAgentDraft', badCalendar)).rejects.toMatchObject({ key: 'errors.noCalendar' })
  const { id: missionId } = await db.mission.findFirstOrThrow()
  await expect(call('createSchedule', { ...YEARLY, agent: name, missionId })).rejects.toThrow('It is a draft')
  expect(await counts()).toEqual([1, 1, 0])

  const raced = await Promise.allSettled([1, 2].map(() => call('saveAgentDraft', { ...draft, schedule: YEARLY })))
  const [won, lost] = raced.toSorted((a, b) => a.status.localeCompare(b.status))
  expect(won.value.agent).toMatchObject({ name: 'digest', schedulable: true, permissions: { trigger: null } })
  expect(lost.reason).toMatchObject({ key: 'agents.errors.draftSaved', details: { extra: { agent: 'digest' } } })
  await expect(call('storeAgentDraft', detailed)).rejects.toMatchObject({ key: 'agents.errors.draftSaved' })
  expect((await call('getAgentDefinition', { name: 'digest' })).definition).toMatchObject({ maxSteps: null })
  expect(await counts()).toEqual([1, 1, 1])

  // An admin who joined later does not own the default mission.
  const later = await t.addMember('admin')
  const other = { id: crypto.randomUUID(), agent: draft.agent, schedule: YEARLY }
  await expect(t.call(later, 'saveAgentDraft', other)).rejects.toMatchObject({ key: 'agents.errors.nameTaken' })
  const { scheduleId } = await t.call(later, 'saveAgentDraft', { ...other, agent: { ...draft.agent, name: 'Other' } })
  expect(await call('getSchedule', { id: scheduleId })).toMatchObject({ agent: 'other', missionName: later.name })
  expect(await counts()).toEqual([2, 2, 2])
})
