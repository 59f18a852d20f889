import { join } from 'node:path'
import { range, uniq } from 'es-toolkit'
import { Webhook } from 'standardwebhooks'
import { expect, onTestFinished, test } from 'vitest'
import { DAY, later, MINUTE, SECOND } from '@/lib/base/time'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { afterReport } from '@/lib/subjects/runs/life/report'
import { selectRunsById } from '@/lib/subjects/runs/sql'
import { saveRunChanges } from '@/lib/workflows/execution/save-changes'
import { takeBackup } from '@/lib/workflows/operations/backup'
import { restoreBackup } from '@/lib/workflows/operations/restore'
import { deleteOldRuns } from '@/lib/workflows/operations/retention-sql'
import { createAlertsTest } from '@/test/alerts'
import { startChat } from '@/test/chats'
import { DIGEST } from '@/test/markdown'
import { startReceiver } from '@/test/receivers'
import type { ScriptedAgent } from '@/test/scripted-agent'
import { createEmptyStorage, createScratchFolder, createStoredStudio, reopen, transferOf } from '@/test/stored-data'
import { createTestStudio, type TestStudio } from '@/test/studio'
import type { ChatFormat } from '../chats'

const YEARLY = { cron: '0 9 1 1 *' }
const ROUND = 6 * SECOND

async function addChat(t: TestStudio, format: ChatFormat, by = t.admin) {
  const chat = await startChat(format, t.clock)
  onTestFinished(chat.close)
  const { id } = await t.call(by, 'createWebhook', { name: format, url: chat.url, format, scope: 'none' })
  return Object.assign(chat, { id })
}

/** Runs the schedule now, with this result, and lets one round of sending pass. */
async function runNow(t: TestStudio, agent: ScriptedAgent, scheduleId: string, result?: string) {
  agent.onStart = () => ({ status: 'succeeded', result })
  const { runId } = await t.call(t.admin, 'triggerSchedule', { id: scheduleId })
  await t.advance(ROUND)
  return { runId, ...(await t.call(t.admin, 'listRunDeliveries', { id: runId })) }
}

test('a result reaches every channel once, across a restart, and a refused one is retried under its id', async () => {
  const { t, mailbox, receiver, broken: agent } = await createAlertsTest()
  agent.onStart = () => ({ status: 'succeeded', result: DIGEST })
  const chats = [await addChat(t, 'slack'), await addChat(t, 'teams'), await addChat(t, 'discord')]
  const signed = await t.call(t.admin, 'createWebhook', { name: 'Archive', url: receiver.origin })
  const webhookIds = [...chats, signed].map(({ id }) => id)
  const deliver = { emails: 'Ann <ann@example.com>; bob@example.com', webhookIds }
  const schedule = await t.addSchedule(agent, { cron: '1 8 1 3 *', deliver })
  receiver.statuses.push(503)
  await t.advance(30 * SECOND)
  await t.restart()
  await t.advance(ROUND)

  const runId = agent.starts[0].id
  const states = async () => (await t.call(t.admin, 'listRunDeliveries', { id: runId })).items
  expect((await states()).map(({ state }) => state)).toEqual([...Array(5).fill('sent'), 'pending'])
  expect(mailbox.emails.map(({ to }) => to?.map(({ address }) => address)).sort()).toEqual([
    ['ann@example.com'],
    ['bob@example.com'],
  ])
  expect(mailbox.emails[0]).toMatchObject({
    html: expect.stringContaining('<table'),
    text: expect.stringContaining('Checkout    12'),
  })
  expect(mailbox.emails.map(({ messageId }) => messageId)).toContain(
    `<${(await states())[0].id}@${new URL(t.studio.settings.url).hostname}>`,
  )

  await t.advance(70 * SECOND)
  for (const { messages } of chats) expect(messages).toMatchObject([{ text: expect.stringContaining('14 opened') }])
  const last = (await states()).at(-1)
  expect(last).toMatchObject({ recipient: 'Archive', state: 'sent', attempts: 2 })
  expect(uniq(receiver.requests.map(({ headers, body }) => headers['webhook-id'] + body))).toHaveLength(1)
  const { body, headers } = receiver.requests[1]
  const at = new Date(Number(headers['webhook-timestamp']) * SECOND)
  expect(headers['webhook-signature']).toBe(new Webhook(signed.secret).sign(last.id, at, body))
  expect(JSON.parse(body)).toMatchObject({
    type: 'run.result',
    data: { runId, scheduleId: schedule.id, result: DIGEST },
  })

  // A second tab asks while the first request is still on its way.
  for (const _ of range(2)) await t.call(t.admin, 'sendRunResult', { id: runId, emails: ['ann@example.com'] })
  await t.advance(ROUND)
  expect(uniq(mailbox.emails.map(({ messageId }) => messageId))).toHaveLength(3)
})

test('news is what differs from the last result, even after retention, and a late report is sent once', async () => {
  const { t, mailbox, broken: agent } = await createAlertsTest()
  const { db } = t.studio
  const { id } = await t.addSchedule(agent, { ...YEARLY, deliver: { emails: ['ann@example.com'], when: 'news' } })
  const run = (result?: string) => runNow(t, agent, id, result)
  expect(await run('Disk full')).toMatchObject({ items: [{ state: 'sent' }], withheld: null })
  await deleteOldRuns(db, later(t.clock.now(), DAY), 10)
  expect(await db.resultDelivery.count()).toBe(0)
  const repeated = await run('Disk full\n')
  expect(repeated).toMatchObject({ items: [], withheld: { code: 'unchanged' } })
  expect(await run()).toMatchObject({ items: [], withheld: { code: 'empty' } })
  expect(mailbox.emails).toHaveLength(1)

  agent.onStart = () => ({ status: 'running' })
  const { runId } = await t.call(t.admin, 'triggerSchedule', { id })
  await t.advance(SECOND)
  await db.run.update({ where: { id: runId }, data: { state: 'unknown', open: false, checkAt: null } })
  for (const _ of range(2)) {
    await db.$transaction(async (tx) => {
      await lockAgents(tx, [agent.id])
      const [stored] = await selectRunsById(tx, [runId])
      const patch = afterReport(stored, { status: 'succeeded', result: 'Disk full' }, t.clock.now())
      await saveRunChanges(t.studio, tx, [{ run: stored, patch }], t.clock.now())
    })
  }
  await t.call(t.admin, 'sendRunResult', { id: repeated.runId })
  await t.advance(ROUND)
  expect(mailbox.emails).toHaveLength(3)
})

test('a recipient that cannot be reached raises one alert, until a result has reached it again', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  const [member, other] = [await t.addMember('member'), await t.addMember('member')]
  const [own, others] = [await addChat(t, 'slack', member), await addChat(t, 'slack', other)]
  const refusal = { details: { field: 'deliver.webhookIds' } }
  await expect(t.addSchedule(agent, { deliver: { webhookIds: [others.id] } }, member)).rejects.toMatchObject(refusal)
  await expect(t.addSchedule(agent, { deliver: { webhookIds: [others.id] } })).rejects.toThrow('neither an admin')
  const { id, missionId } = await t.addSchedule(agent, { ...YEARLY, deliver: { webhookIds: [own.id] } }, member)
  const run = async () => (await runNow(t, agent, id, 'Done')).items.map(({ problem }) => problem?.code)
  const alerts = async () => {
    await t.advance(ROUND)
    return t.studio.db.alert.findMany({ where: { kind: 'delivery_failed' }, orderBy: { at: 'asc' } })
  }

  own.revoked = true
  expect([await run(), await run()]).toEqual([['chat_refused'], ['chat_refused']])
  own.revoked = false
  expect(await run()).toEqual([undefined])
  await t.call(t.admin, 'updateMission', { id: missionId, ownerIds: [other.userId] })
  expect(await run()).toEqual(['creator_no_access'])
  expect(await t.call(t.admin, 'deleteWebhook', { id: own.id })).toMatchObject({ scheduleCount: 1 })
  const deliver = { webhookIds: [own.id], emails: ['ann@example.com'] }
  expect((await t.call(other, 'updateSchedule', { id, deliver })).deliverWarnings).toEqual([
    expect.stringContaining('SMTP_URL'),
    expect.stringContaining('does not exist'),
  ])
  expect(await run()).toEqual(['smtp_missing', 'webhook_deleted'])
  expect((await alerts()).map(({ reason }) => reason)).toEqual(['chat_refused', 'creator_no_access', 'smtp_missing'])
  expect(own.messages).toHaveLength(1)
  expect((await t.call(other, 'listAlerts', {})).items).toMatchObject([
    { title: 'A result of “Digest” was not delivered' },
  ])
})

test('a burst of results keeps to a chat’s rate, and holds up neither another receiver nor an alert', async () => {
  const { t, receiver, broken: agent } = await createAlertsTest()
  const [busy, quiet] = [await addChat(t, 'discord'), await addChat(t, 'slack')]
  await t.call(t.admin, 'createWebhook', { name: 'On call', url: receiver.origin })
  const { id, missionId } = await t.addSchedule(agent, YEARLY)
  const { runId } = await runNow(t, agent, id, 'Done')
  const rows = [...range(15).map(() => busy.id), quiet.id].map((webhookId) => ({
    runId,
    webhookId,
    createdAt: t.clock.now(),
  }))
  await t.studio.db.resultDelivery.createMany({ data: rows.map((row) => ({ ...row, state: 'pending' })) })
  const about = { workspaceId: t.admin.workspaceId, agentId: agent.id, missionId }
  await raiseAlerts(t.studio.db, t.clock.now(), [{ ...about, kind: 'slot_skipped', scheduleId: id }])
  await t.advance(ROUND)
  await t.studio.db.alertMessage.updateMany({ data: { closesAt: t.clock.now() } })
  expect(quiet.messages).toHaveLength(1)
  await t.advance(2 * ROUND)
  expect(receiver.requests).toHaveLength(1)
  expect(busy.messages.length).toBeLessThan(15)
  await t.advance(3 * ROUND)
  expect([busy.messages.length, busy.refused, quiet.messages.length]).toEqual([15, [], 1])
})

test('a file declares recipients, and its export applies again even once a webhook is gone', async () => {
  const { t } = await createAlertsTest()
  const chat = await addChat(t, 'teams')
  const fileWith = (id: string) => `agents:
  - name: digest
    systemPrompt: Sum up.
    schedule: {cron: '0 9 1 1 *', taskPrompt: Go, deliver: {emails: [Ann <ann@example.com>], webhookIds: [${id}], when: news}}`
  await expect(t.call(t.admin, 'applyConfig', { yaml: fileWith(crypto.randomUUID()) })).rejects.toThrow(
    'no such webhook',
  )
  await t.call(t.admin, 'applyConfig', { yaml: fileWith(chat.id) })
  const deliver = { emails: ['ann@example.com'], webhookIds: [chat.id], when: 'news' }
  expect((await t.call(t.admin, 'listSchedules', {})).items).toMatchObject([
    { deliver, deliverWebhooks: [{ name: 'teams' }] },
  ])
  expect((await t.call(t.admin, 'listAudit', { action: 'schedule.created' })).items).toMatchObject([
    { details: { deliver } },
  ])

  await t.call(t.admin, 'deleteWebhook', { id: chat.id })
  expect(await t.call(t.admin, 'applyConfig', await t.call(t.admin, 'exportConfig', {}))).toMatchObject({
    changes: [],
    warnings: [{ message: expect.stringContaining('does not exist') }],
  })
})

test('a restored copy sends no result that the original may have sent', async () => {
  const receiver = await startReceiver()
  onTestFinished(receiver.close)
  receiver.statuses.push(503)
  const { t, storage } = await createStoredStudio(new Date(Math.floor(Date.now() / MINUTE) * MINUTE + 30 * SECOND))
  const agent = await t.addAgent('writer')
  const webhook = await t.call(t.admin, 'createWebhook', { name: 'Archive', url: receiver.origin, scope: 'none' })
  const { id } = await t.addSchedule(agent, { ...YEARLY, deliver: { webhookIds: [webhook.id] } })
  expect(await runNow(t, agent, id, 'Done')).toMatchObject({ items: [{ state: 'pending', attempts: 1 }] })
  agent.onStart = () => ({ status: 'running' })
  const { runId } = await t.call(t.admin, 'triggerSchedule', { id })
  await t.advance(SECOND)

  const now = t.clock.now()
  const { file } = await takeBackup(transferOf(storage, now), join(await createScratchFolder(), 'backup.gz'))
  const target = await createEmptyStorage()
  await restoreBackup(transferOf(target, now), file)
  const { studio } = await reopen(target, now)
  await studio.db.$transaction(async (tx) => {
    const [run] = await selectRunsById(tx, [runId])
    await saveRunChanges(
      studio,
      tx,
      [{ run, patch: afterReport(run, { status: 'succeeded', result: 'New' }, now) }],
      now,
    )
  })
  expect(await studio.db.resultDelivery.findMany()).toMatchObject(
    Array(2).fill({ state: 'withheld', problem: 'restored' }),
  )
})
