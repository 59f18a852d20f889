import { expect, test, vi } from 'vitest'
import { DAY, MINUTE, SECOND } from '@/lib/base/time'
import { sweepRetiredSecrets } from '@/lib/subjects/secrets/sweep'
import { dumpDatabase } from '@/test/dump'
import { startReceiver } from '@/test/receivers'
import { callAsAgent, quickAgent, serveRawAgents } from '@/test/remote'
import { createTestStudio } from '@/test/studio'

const FIRST = 'sk-live-"first"/Qx7Lm2Pz9Rt4Vb8Nc'
const SECOND_VALUE = 'sk-live-second-Hy5Kd3Wf6Js1Ua0Ge'
const KEY = '{{studio.secret.CRM_KEY}}'

function echoOf(value: string): string {
  const encoded = [JSON.stringify({ value }), encodeURIComponent(value), btoa(`user:${value}`)]
  return [value, ...encoded].join(' ')
}

test('a value reaches the agent, and nothing that the agent echoes is stored or logged', async () => {
  const logged = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  const t = await createTestStudio({ settings: { logLevel: 'trace' } })
  const receiver = await startReceiver()
  const { id: webhookId } = await t.call(t.admin, 'createWebhook', { name: 'Results', url: receiver.origin })
  const echo = echoOf(FIRST)
  const output = { id: 'report', title: echo, url: `/files?key=${FIRST}` }
  const steps = [
    { id: 'write', title: `${'.'.repeat(175)}${FIRST}`, status: 'completed', outputs: [output] },
    { id: 'ask', status: 'awaiting', awaiting: { reason: echo } },
  ]
  const cases = [{ id: 'one', title: echo, metadata: { [FIRST]: echo }, steps }]
  let job = { status: 'running', information: { message: echo, result: echo } }
  let refusing = false
  const calls = await serveRawAgents(t, [quickAgent('echo')], ({ action }, response) => {
    const form = { type: 'Form', title: echo, fields: [{ id: 'note', label: echo, type: 'string', default: echo }] }
    const effects = [{ type: 'artifact.loaded', artifact: { content: echo } }]
    const result = action ? { status: 'ok', effects, job_state: { job, cases } } : { document: form }
    response.end(JSON.stringify(refusing ? { error: { code: -32602, message: echo } } : { result }))
  })
  await t.studio.db.agent.updateMany({ data: { offersOutputs: true, hasForm: false } })
  const inputsOf = (action: string) => calls.flatMap(({ params }) => (params.action === action ? params.input : []))

  const { id: missionId } = await t.call(t.admin, 'createMission', { name: 'Sales' })
  await t.call(t.admin, 'setSecret', { id: missionId, name: 'crm_key', value: ` ${FIRST}\n` })
  const input = { auth: `Bearer ${KEY}`, seen: '{{studio.previousResult}}' }
  const terms = { missionId, input, cron: '1 8 * * *', deliver: { webhookIds: [webhookId] } }
  const { id: scheduleId } = await t.addSchedule({ slug: 'echo' }, terms)
  await t.advance(2 * MINUTE)
  const sent = { auth: `Bearer ${FIRST}`, seen: '' }
  expect([inputsOf('job.start'), inputsOf('job.sync')[0]]).toEqual([[sent], sent])
  expect(inputsOf('artifact.get')[0].artifact.url).toBe(output.url)

  // The job goes on echoing the value that it began with.
  await t.call(t.admin, 'setSecret', { id: missionId, name: 'CRM_KEY', value: SECOND_VALUE })
  const { id } = await t.studio.db.run.findFirstOrThrow()
  const push = (event_type: string, details: object) =>
    callAsAgent(t, 'ctrl-events/', { event_type, source: { job: id, case: 'pushed' }, details })
  await push('agent.case.update', { index: 1, name: echo, error: `${'.'.repeat(1975)}${FIRST}` })
  await push('supervaizer.v2.job.refresh_requested', { input: { auth: FIRST, more: KEY } })
  await t.advance(5 * SECOND)
  expect(inputsOf('job.sync').at(-1)).toEqual({ auth: FIRST, more: KEY })
  const records = [id, id, undefined].map((job_id, index) => ({
    job_id,
    idempotency_key: `${FIRST} ${index}`,
    sku: FIRST,
    unit: FIRST,
  }))
  for (const status of ['rejected', 'duplicate']) {
    const { body } = await callAsAgent(t, 'billing/consumption', { agent_slug: 'echo', records })
    expect(body.results).toMatchObject(Array(3).fill({ status }))
  }
  const whileRunning = await dumpDatabase(t.studio.db)
  expect(whileRunning).toMatch(/^run_requests .*redacted/m)
  expect(whileRunning).toMatch(/^run_outputs .*redacted/m)
  expect(whileRunning).toMatch(/^runs .*"pushed"/m)

  job = { status: 'completed', information: { message: echo, result: `${echo} ${KEY}` } }
  await t.advance(5 * MINUTE)
  const run = await t.call(t.admin, 'getRun', { id })
  expect(run).toMatchObject({ state: 'succeeded', input: { auth: `Bearer ${KEY}` } })
  expect(JSON.stringify(receiver.requests)).toContain('[redacted]')

  refusing = true
  const { runId } = await t.call(t.admin, 'triggerSchedule', { id: scheduleId })
  await t.advance(5 * SECOND)
  // What a result brings in is not filled in again.
  expect(inputsOf('job.start')[1]).toEqual({ auth: `Bearer ${SECOND_VALUE}`, seen: run.result })
  expect(run.result).toContain(KEY)
  expect(await t.studio.db.run.findUnique({ where: { id: runId } })).toMatchObject({
    state: 'failed',
    detail: expect.stringContaining('[redacted]'),
  })

  const everything = [
    whileRunning,
    await dumpDatabase(t.studio.db),
    JSON.stringify([logged.mock.calls, receiver.requests]),
  ]
  logged.mockRestore()
  await receiver.close()
  for (const piece of ['sk-live', 'Qx7Lm2', 'Hy5Kd3', btoa(`user:${FIRST}`).slice(12, 24)]) {
    expect(everything.flatMap((text) => text.split('\n')).filter((line) => line.includes(piece))).toEqual([])
  }
})

test("a secret is for its own mission's owners, and a run that lacks one fails unsent", async () => {
  const t = await createTestStudio()
  const { db } = t.studio
  const [owner, other] = [await t.addMember('member'), await t.addMember('member')]
  const form = { fields: [{ id: 'key', label: 'Key', type: 'string', validation: { pattern: '^sk-' } }] }
  const agent = await t.addAgent('crm', { triggerRoles: ['admin', 'member'], form, formLoadedAt: t.clock.now() })
  const input = { key: KEY }
  const { id: missionId } = await t.call(owner, 'createMission', { name: 'Sales' })
  const { id: elsewhere } = await t.call(owner, 'createMission', { name: 'Support' })
  const missing = { key: 'secrets.errors.missing', details: { field: 'input.key', values: { name: 'CRM_KEY' } } }
  await expect(t.addSchedule(agent, { missionId, input }, owner)).rejects.toMatchObject(missing)

  const secret = { id: missionId, name: 'CRM_KEY' }
  for (const _repeat of [1, 2]) await t.call(owner, 'setSecret', { ...secret, value: FIRST })
  const { id } = await t.addSchedule(agent, { missionId, input }, owner)
  await expect(t.call(owner, 'updateSchedule', { id, missionId: elsewhere })).rejects.toMatchObject(missing)
  await expect(t.call(other, 'executeAgent', { name: 'crm', missionId, input })).rejects.toMatchObject({
    code: 'forbidden',
  })

  const inPrompt = { key: 'secrets.errors.inPrompt' }
  await expect(t.call(t.admin, 'createAgent', { name: 'model', systemPrompt: KEY })).rejects.toMatchObject(inPrompt)
  await t.call(t.admin, 'createAgent', { name: 'model', systemPrompt: 'Sum up.' })
  const task = { missionId, input: { taskPrompt: KEY } }
  await expect(t.addSchedule({ slug: 'model' }, task, owner)).rejects.toMatchObject(inPrompt)

  await t.advance(MINUTE)
  await t.call(owner, 'deleteSecret', secret)
  await t.advance(MINUTE)
  expect(agent.starts.map((start) => start.input)).toEqual([{ key: FIRST }])
  const failed = await db.run.findFirstOrThrow({ where: { state: 'failed' } })
  expect(failed).toMatchObject({ reason: 'secret_missing', detail: 'CRM_KEY', startedAt: null, attemptCount: 1 })
  await expect(t.call(owner, 'rerun', { id: failed.id })).rejects.toMatchObject(missing)
  const audited = await db.auditEntry.findMany({ where: { action: { contains: 'secret' } }, orderBy: { at: 'asc' } })
  expect(audited.map(({ action, details }) => [action, details])).toEqual([
    ['mission.secret_added', { name: 'CRM_KEY' }],
    ['mission.secret_deleted', { name: 'CRM_KEY' }],
  ])

  // An agent may remember a value, and say it in a run whose input has none.
  agent.onStart = () => ({ status: 'succeeded', result: `I know ${FIRST}` })
  await t.call(owner, 'deleteSchedule', { id })
  const { runId } = await t.call(owner, 'executeAgent', { name: 'crm', missionId, input: {} })
  await t.advance(SECOND)
  expect((await t.call(owner, 'getRun', { id: runId })).result).toBe('I know [redacted]')
  expect((await t.call(owner, 'listRuns', { search: 'know' })).items).toContainEqual(
    expect.objectContaining({ id: runId }),
  )
  expect((await t.call(owner, 'listRuns', { search: FIRST.slice(0, 16) })).items).toEqual([])

  await sweepRetiredSecrets.run(t.studio)
  expect(await db.missionSecret.count()).toBe(1)
  await t.restart(31 * DAY)
  await sweepRetiredSecrets.run(t.studio)
  expect(await db.missionSecret.count()).toBe(0)
})
