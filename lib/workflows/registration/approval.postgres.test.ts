import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { SECOND } from '@/lib/base/time'
import { historyOf, runsOf } from '@/test/history'
import { serveTools } from '@/test/mcp'
import { createTestStudio } from '@/test/studio'

test('selective approval is refused where it would hold nothing, and makes a round trip through the file', async () => {
  const t = await createTestStudio()
  const { id } = await t.call(t.admin, 'createToolServer', { name: 'Desk', url: (await serveTools()).url })
  await t.call(t.admin, 'refreshToolServer', { id })
  await t.addAgent('remote')
  const fields = { name: 'mailer', systemPrompt: 'Write.', toolServers: ['Desk'], askQuestions: true }
  const approval = { mode: 'selective', required: ['Desk/echo'], escalateAfterSeconds: 600 }
  await t.call(t.admin, 'createAgent', { ...fields, approval })
  for (const [edit, field] of [
    [{ approval: { required: ['ecko'] } }, 'approval.required.0'],
    [{ approval: { required: [] } }, 'approval.mode'],
    [{ approval: { expirySeconds: 300 } }, 'approval.escalateAfterSeconds'],
    [{ toolServers: [] }, 'approval.required.0'],
    [{ name: 'remote', approval }, 'approval.mode'],
    [{ name: 'remote', approval: { required: ['echo'] } }, 'approval.mode'],
  ]) {
    await expect(t.call(t.admin, 'updateAgent', { name: 'mailer', ...edit })).rejects.toMatchObject({
      details: { field },
    })
  }

  const apply = (entry) => t.call(t.admin, 'applyConfig', { yaml: JSON.stringify({ agents: [entry] }) })
  const declared = { ...fields, name: 'declared', approval }
  await expect(apply({ ...declared, approval: { required: ['echo'] } })).rejects.toMatchObject({
    code: 'invalid_input',
  })
  await expect(apply({ ...declared, approval: { ...approval, required: ['ecko'] } })).rejects.toMatchObject({
    code: 'invalid_input',
  })
  await apply(declared)
  expect(await t.call(t.admin, 'getAgent', { name: 'declared' })).toMatchObject({ approval })
  expect(parse((await t.call(t.admin, 'exportConfig', {})).yaml).agents).toContainEqual(declared)
})

test('a waiting run shows that its input is out of date, and starts once approval is turned off', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer', { approvalMode: 'all' })
  const schedule = await t.addSchedule(agent, { cron: '1 8 * * *', input: { topic: 'Sales' } })
  await t.advance(35 * SECOND)
  await t.call(t.admin, 'updateSchedule', { id: schedule.id, input: { topic: 'Costs' } })
  const [{ id }] = await runsOf(t, schedule)
  expect(await t.call(t.admin, 'getRun', { id })).toMatchObject({
    input: { topic: 'Sales' },
    scheduleInput: { topic: 'Costs' },
  })
  await t.call(t.admin, 'updateAgent', { name: 'writer', approval: { mode: 'none' } })
  await t.advance(5 * SECOND)
  expect(await historyOf(t, schedule)).toEqual(['08:01 succeeded'])
})
