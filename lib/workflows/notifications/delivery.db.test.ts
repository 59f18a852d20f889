import { once } from 'node:events'
import { createServer } from 'node:http'
import { range, uniq } from 'es-toolkit'
import { Webhook } from 'standardwebhooks'
import { expect, onTestFinished, test } from 'vitest'
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/base/time'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { createAlertsTest } from '@/test/alerts'
import { RECEIVER_ANSWER } from '@/test/receivers'
import { createTestStudio } from '@/test/studio'
import { QUIET_MS } from './closing'
import { deliverBatch } from './deliver'
import { MAX_LISTED } from './digest'
import { GATHER_BATCH, gatherBatch } from './gather'
import { claimAttempts, HEARTBEAT_SECONDS, MAX_ATTEMPTS, openQueues, recoverAbandoned } from './queue'
import { remindBatch } from './remind'

const ONCE = { cron: '1 8 1 3 *' }

async function failingWithWebhook() {
  const world = await createAlertsTest()
  const { t, receiver, broken } = world
  const webhook = await t.call(t.admin, 'createWebhook', { name: 'On call', url: `${receiver.origin}/hook?key=1` })
  const schedule = await t.addSchedule(broken, ONCE)
  const log = async () => (await t.call(t.admin, 'listWebhookDeliveries', { id: webhook.id })).items
  const emailLog = async () => (await t.call(t.admin, 'listEmailDeliveries', {})).items
  return { ...world, webhook, schedule, log, emailLog }
}

test('a receiver can verify a test with the Standard Webhooks library', async () => {
  // The library compares the timestamp with the host's clock.
  const { t, receiver, inbox } = await createAlertsTest(new Date())
  const { id, secret } = await t.call(t.admin, 'createWebhook', { name: 'On call', url: receiver.origin })
  expect(await t.call(t.admin, 'testWebhook', { id })).toMatchObject({ state: 'sent', test: true })
  const verified = receiver.requests.map(({ body, headers }) =>
    new Webhook(secret ?? '').verify(body, headers as never),
  )
  expect(verified).toMatchObject([{ type: 'alerts.test', data: { workspace: 'acme' } }])
  expect(await inbox()).toEqual([])
})

test('a refused message is sent again later, with the same id and body', async () => {
  const { receiver, mailbox, webhook, schedule, wait, log, emailLog } = await failingWithWebhook()
  receiver.statuses.push(503, 302)
  mailbox.refusals.push(451)
  // Up to the first attempts, and well short of the earliest retry.
  await wait(QUIET_MS)
  while (receiver.requests.length === 0 || mailbox.refusals.length > 0) await wait(5 * SECOND)
  expect(await log()).toMatchObject([
    { state: 'pending', attempts: 1, problem: { message: expect.stringContaining('503') } },
  ])
  expect(await emailLog()).toMatchObject([{ state: 'pending', problem: { code: 'smtp_unavailable' } }])
  expect(JSON.stringify(await log())).not.toContain(RECEIVER_ANSWER)

  await wait(MINUTE)
  await wait(3 * MINUTE)
  expect(await log()).toMatchObject([{ state: 'sent', attempts: 3, problem: null }])
  expect(await emailLog()).toMatchObject([{ state: 'sent', attempts: 2 }])
  expect(mailbox.emails).toHaveLength(1)
  expect(uniq(receiver.requests.map(({ path, headers, body }) => path + headers['webhook-id'] + body))).toHaveLength(1)
  for (const { path, headers, body } of receiver.requests) {
    const at = new Date(Number(headers['webhook-timestamp']) * SECOND)
    expect(headers['webhook-signature']).toBe(
      new Webhook(webhook.secret ?? '').sign(`${headers['webhook-id']}`, at, body),
    )
    expect(path).toBe('/hook?key=1')
    expect(JSON.parse(body).data.groups).toMatchObject([
      { kind: 'first_failure', items: [{ scheduleId: schedule.id, agent: 'broken', reason: 'job_failed' }] },
    ])
  }
})

test('alerts and results that were waiting when the clock came back are not kept until the old time', async () => {
  const { t, receiver, mailbox, broken, wait } = await createAlertsTest()
  await t.stepClock(DAY)
  await t.call(t.admin, 'createWebhook', { name: 'On call', url: receiver.origin })
  const deliver = { emails: ['ann@example.com'] }
  const { id } = await t.addSchedule(await t.addAgent('writer'), { cron: '0 9 1 1 *', deliver })
  const raise = (kind) => raiseAlerts(t.studio.db, t.clock.now(), [{ kind, ...about }])
  const schedule = await t.addSchedule(broken, { cron: '0 9 1 1 *' })
  const about = { workspaceId: t.admin.workspaceId, agentId: broken.id, missionId: schedule.missionId }
  receiver.statuses.push(503)
  receiver.headers['retry-after'] = '3600'
  await raise('guard_loosened')
  await wait(QUIET_MS + 15 * SECOND)
  mailbox.refusals.push(451)
  await t.call(t.admin, 'triggerSchedule', { id })
  await raise('declared_removed')
  await wait(10 * SECOND)
  expect([receiver.requests.length, mailbox.emails.length]).toEqual([1, 1])

  await t.stepClock(-DAY)
  await wait(20 * SECOND)
  expect([receiver.requests.length, mailbox.emails.length]).toEqual([3, 3])
})

test('retries end', async () => {
  const { t, receiver, wait, log } = await failingWithWebhook()
  receiver.statuses.push(...range(2 * MAX_ATTEMPTS).map(() => 500))
  await wait()
  for (const _ of range(MAX_ATTEMPTS + 1)) {
    await t.jump(HOUR)
    await wait(0)
  }
  expect(receiver.requests).toHaveLength(MAX_ATTEMPTS)
  expect(await log()).toMatchObject([{ state: 'failed', attempts: MAX_ATTEMPTS }])
})

test('a refusal for good is not tried again, and a 410 turns the webhook off until its creator turns it on', async () => {
  const { t, receiver, mailbox, broken, webhook, inbox, wait, log, emailLog } = await failingWithWebhook()
  receiver.statuses.push(410)
  mailbox.refusals.push(550)
  await t.addSchedule(broken, { cron: '5 8 1 3 *', name: 'While off' })
  await t.addSchedule(broken, { cron: '9 8 1 3 *', name: 'Once on' })
  await wait(7 * MINUTE)
  expect(receiver.requests).toHaveLength(1)
  expect([...(await log()), (await emailLog()).at(-1)]).toMatchObject([
    { state: 'failed', attempts: 1, problem: { code: 'gone' } },
    { state: 'failed', attempts: 1, problem: { message: 'The mail server refused the message (550).' } },
  ])
  expect((await t.call(t.admin, 'listWebhooks', {})).items).toMatchObject([
    { enabled: false, restriction: expect.stringContaining('410') },
  ])
  expect(mailbox.emails[0]?.text).toContain('The webhook “On call” was turned off')

  await t.call(t.admin, 'updateWebhook', { id: webhook.id, enabled: true })
  await wait(4 * MINUTE)
  expect(receiver.requests.slice(1).map(({ body }) => JSON.parse(body).data.title)).toEqual(['“Once on” failed'])
  expect(JSON.stringify(await inbox())).not.toContain('webhook_gone')
})

test('a receiver gets nothing before its Retry-After, neither a retry nor a new message', async () => {
  const { t, receiver, broken, wait, log } = await failingWithWebhook()
  await t.addSchedule(broken, { cron: '5 8 1 3 *' })
  receiver.statuses.push(429)
  receiver.headers['retry-after'] = '600'
  await wait(12 * MINUTE)
  expect(await log()).toMatchObject([{ attempts: 0, title: '“Digest” failed' }, { attempts: 1 }])

  await wait(2 * MINUTE)
  expect((await log()).map(({ state }) => state)).toEqual(['sent', 'sent'])
  expect(uniq(receiver.requests.map(({ headers }) => headers['webhook-id']))).toHaveLength(2)
})

test('messages that a dead node had claimed are sent by the next', async () => {
  const { t, receiver, mailbox, wait } = await failingWithWebhook()
  await t.advance(MINUTE)
  await t.engine.stop(0)
  await t.jump(QUIET_MS)
  await gatherBatch(t.studio)
  expect([
    ...(await claimAttempts(t.studio, 'alert', 'email')),
    ...(await claimAttempts(t.studio, 'alert', 'webhook')),
  ]).toHaveLength(2)

  await t.restart()
  // This is enough for a missed heartbeat and the first retry, but not for a job to expire.
  await wait(2 * MINUTE)
  expect([receiver.requests.length, mailbox.emails.length]).toEqual([1, 1])
})

test('a node keeps an attempt for as long as it waits for the answer', async () => {
  const { t, webhook, log } = await failingWithWebhook()
  const slow = createServer()
  await once(slow.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => slow.close().closeAllConnections())
  await t.call(t.admin, 'updateWebhook', { id: webhook.id, url: `http://127.0.0.1:${slow.address().port}` })
  await t.advance(MINUTE)
  await t.engine.stop(0)
  await t.jump(QUIET_MS)
  await gatherBatch(t.studio)

  const sending = deliverBatch(t.studio, 'alert', 'webhook')
  const [, response] = await once(slow, 'request')
  await t.jump(2 * HEARTBEAT_SECONDS * SECOND)
  await recoverAbandoned(t.studio, 'alert', 'webhook')
  const [{ id }] = await log()
  expect(await t.studio.boss.findJobs('alerts', { id })).toMatchObject([{ state: 'active' }])
  response.end()
  await sending
})

test('nodes that work at once open, send and recall each thing once', async () => {
  const { t, receiver, mailbox, broken, schedule, inbox } = await failingWithWebhook()
  await t.advance(MINUTE)
  await t.engine.stop(0)
  const onFourNodes = (batch: typeof gatherBatch) =>
    Promise.all(
      range(4).map(async () => {
        while (await batch(t.studio));
      }),
    )
  const about = { workspaceId: t.admin.workspaceId, agentId: broken.id, missionId: schedule.missionId }
  const skips = range(3 * GATHER_BATCH).map(() => ({
    ...about,
    kind: 'slot_skipped' as const,
    scheduleId: crypto.randomUUID(),
  }))
  await raiseAlerts(t.studio.db, t.clock.now(), skips)
  await openQueues(t.studio, 'alert')
  await onFourNodes(gatherBatch)
  await t.jump(DAY)
  await onFourNodes(gatherBatch)
  await onFourNodes((studio) => deliverBatch(studio, 'alert', 'email'))
  await onFourNodes((studio) => deliverBatch(studio, 'alert', 'webhook'))
  await onFourNodes(remindBatch)

  expect(await inbox()).toMatchObject([{ groups: [{ count: 1 }, { count: skips.length }] }])
  expect([receiver.requests.length, mailbox.emails.length]).toEqual([1, 1])
  // Of a past event, each of the two messages keeps only the entries that it lists.
  expect(await t.studio.db.alertEntry.count()).toBe(2 * (1 + MAX_LISTED))
  expect(await t.studio.db.alertEvent.findMany()).toMatchObject([{ kind: 'still_broken' }])
})

test('all nodes together have one alert email on its way', async () => {
  const { t, broken } = await createAlertsTest()
  await t.engine.stop(0)
  for (const _ of range(3)) await t.addMember('admin')
  const { workspaceId } = t.admin
  await raiseAlerts(t.studio.db, t.clock.now(), [{ kind: 'guard_loosened', workspaceId, agentId: broken.id }])
  await openQueues(t.studio, 'alert')
  await gatherBatch(t.studio)
  await t.jump(QUIET_MS)
  await gatherBatch(t.studio)
  const claimed = [await claimAttempts(t.studio, 'alert', 'email'), await claimAttempts(t.studio, 'alert', 'email')]
  expect(claimed.map(({ length }) => length)).toEqual([1, 0])
})

test('someone who turns their emails off keeps the inbox, and can still test', async () => {
  const { t, mailbox, inbox, wait, emailLog } = await failingWithWebhook()
  expect(await t.call(t.admin, 'updateAlertEmail', { enabled: false })).toMatchObject({ enabled: false })
  await wait()
  await t.call(t.admin, 'testAlertEmail', {})
  expect(await inbox()).toHaveLength(1)
  expect(await emailLog()).toMatchObject([{ state: 'sent' }, { state: 'withheld', problem: { code: 'email_off' } }])
  expect(mailbox.emails).toMatchObject([{ subject: expect.stringContaining('Test message') }])
})

test('with no mail server, the test says so, and tests are limited', async () => {
  const t = await createTestStudio()
  for (const _ of range(30)) {
    expect(await t.call(t.admin, 'testAlertEmail', {})).toMatchObject({ problem: { code: 'no_smtp' } })
  }
  await expect(t.call(t.admin, 'testAlertEmail', {})).rejects.toMatchObject({ code: 'rate_limited' })
})
