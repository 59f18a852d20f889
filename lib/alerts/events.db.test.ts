import { range } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import { expect, test } from 'vitest'
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/core/time'
import { chargeTokens } from '@/lib/limits/budget'
import { createAlertsTest } from '@/lib/testing/alerts'
import { callAsAgent, connectAgents, quickAgent, registrationOf } from '@/lib/testing/remote'
import { GATHER_BATCH } from './gather'
import { KEPT_DAYS } from './prune'
import type { AlertView } from './schemas'

const kindsOf = (alerts: AlertView[]) => alerts.map(({ groups }) => groups.map(({ kind, count }) => `${kind} ${count}`))

test('owners hear of the first failure and of the recovery, each in their language', async () => {
  const { t, mailbox, broken, inbox, wait } = await createAlertsTest()
  const [owner, other] = [await t.addMember('member'), await t.addMember('member')]
  const { email } = await t.studio.db.user.update({ where: { id: owner.userId ?? '' }, data: { locale: 'fr' } })
  await t.addSchedule(broken, { name: 'Résumé' }, owner)

  await t.advance(40 * SECOND)
  const link = `/w/acme/runs/${broken.starts[0]?.id}`
  expect(await inbox(owner)).toMatchObject([{ title: '“Résumé” failed', unread: true, groups: [{ link }] }])
  expect(mailbox.emails).toEqual([])

  await wait(5 * MINUTE)
  expect(mailbox.emails).toMatchObject([
    { to: [{ address: email }], subject: expect.stringMatching(/Résumé.+a échoué$/) },
  ])
  expect(mailbox.emails[0]?.text).toContain(t.origin + link)

  broken.onStart = () => ({ status: 'succeeded' })
  await wait(4 * MINUTE)
  expect(kindsOf(await inbox(owner))).toEqual([['recovered 1'], ['first_failure 1']])
  expect(mailbox.emails).toHaveLength(2)
  expect([...(await inbox(other)), ...(await inbox())]).toEqual([])
})

test('an outage whose failures and pauses trickle in is one message on each channel', async () => {
  const { t, mailbox, receiver, broken, inbox, wait } = await createAlertsTest()
  await t.call(t.admin, 'createWebhook', { name: 'Chat', format: 'slack', url: receiver.origin })
  for (const minute of range(1, 6)) await t.addSchedule(broken, { cron: `${minute} 8 * * *`, pauseAfterFailures: 1 })
  await t.advance(MINUTE)
  await t.call(t.admin, 'markAlerts', {})

  await wait(8 * MINUTE)
  expect(kindsOf(await inbox())).toEqual([['paused_by_studio 5', 'first_failure 5']])
  expect(await t.call(t.admin, 'countUnreadAlerts', {})).toEqual({ unread: 1 })
  expect(mailbox.emails.map(({ subject }) => subject)).toEqual([
    expect.stringContaining('5 schedules were paused by Studio, and 1 other alert'),
  ])
  expect(receiver.requests).toHaveLength(1)
})

test('a withdrawal of more schedules than a round takes is one message, as are its reminder and the return', async () => {
  const { t, mailbox, inbox, wait } = await createAlertsTest()
  const { url } = await connectAgents(t, [quickAgent('writer')])
  const register = (scheduledStart: boolean) =>
    callAsAgent(t, 'ctrl-events/', registrationOf(url, [quickAgent('writer', { scheduledStart })]))
  const { id } = await t.addSchedule({ slug: 'writer' }, { cron: '@yearly' })
  const count = 9 * GATHER_BATCH
  await t.studio.db.$executeRaw`
    INSERT INTO schedules SELECT (jsonb_populate_record(schedules, jsonb_build_object('id', copy))).*
    FROM schedules, unnest(${range(count - 1).map(() => newId())}::uuid[]) AS copy WHERE id = ${id}::uuid`

  await register(false)
  await wait()
  expect(mailbox.emails[0]?.subject).toContain('2,250 schedules are paused')

  await t.jump(DAY)
  await wait(5 * MINUTE)
  await register(true)
  await wait()
  expect(kindsOf(await inbox()).flat()).toEqual(
    ['capability_back', 'still_broken', 'capability_withdrawn'].map((kind) => `${kind} ${count}`),
  )
  expect(mailbox.emails).toHaveLength(3)
})

test('approvals and budgets reach admins too; a waiting job and a skipped slot only owners', async () => {
  const { t, inbox } = await createAlertsTest()
  const [owner, other] = [await t.addMember('member'), await t.addMember('member')]
  const guarded = await t.addAgent('guarded', { approvalMode: 'all' })
  const asking = await t.addAgent('asking', { maxTokensPerDay: 100 })
  asking.onStart = () => ({ status: 'awaiting' })
  await t.addSchedule(guarded, { cron: '1 8 * * *' }, owner)
  await t.addSchedule(asking, {}, owner)
  await t.advance(2 * MINUTE)
  const agent = await t.studio.db.agent.findUniqueOrThrow({ where: { id: asking.id } })
  const charges = [{ runId: asking.starts[0]?.id ?? '', tokens: 80 }]
  await t.studio.db.$transaction((tx) => chargeTokens(t.studio, tx, agent, charges, t.clock.now()))
  await t.advance(10 * SECOND)

  expect(kindsOf(await inbox(owner))).toEqual([
    ['approval_waiting 1', 'job_awaiting 1', 'slot_skipped 1', 'budget_near 1'],
  ])
  expect(await inbox()).toMatchObject([{ groups: [{ link: '/w/acme/approvals' }, { link: '/w/acme/agents/asking' }] }])
  expect(await inbox(other)).toEqual([])
})

test('a broken schedule is recalled once a day, across restarts, until its owner pauses it', async () => {
  const { t, broken, inbox, wait } = await createAlertsTest()
  const { id } = await t.addSchedule(broken, { cron: '1 8 1 * *' })
  const reminders = async () => (await inbox()).filter(({ groups }) => groups[0]?.kind === 'still_broken')
  await wait()
  await t.restart(22 * HOUR)
  await wait()
  expect(await reminders()).toEqual([])

  await t.restart(HOUR)
  await wait()
  await t.restart(HOUR)
  await wait()
  expect(await reminders()).toMatchObject([{ groups: [{ link: `/w/acme/schedules/${id}` }] }])

  await t.restart(DAY)
  await wait()
  await t.call(t.admin, 'pauseSchedule', { id })
  await t.restart(DAY)
  await wait()
  expect(await reminders()).toHaveLength(2)
})

test('a person pages through and marks only their own inbox, and old messages go', async () => {
  const { t, broken, inbox, wait } = await createAlertsTest()
  const other = await t.addMember('admin')
  for (const minute of [1, 5]) await t.addSchedule(broken, { cron: `${minute} 8 1 3 *`, name: `At ${minute}` })
  await wait()
  await wait(5 * MINUTE)
  const first = await t.call(t.admin, 'listAlerts', { limit: 1 })
  const second = await t.call(t.admin, 'listAlerts', { limit: 1, cursor: first.nextCursor ?? '' })
  expect([first, second]).toMatchObject([{ items: [{ title: '“At 5” failed' }] }, { nextCursor: null }])

  const ids = second.items.map(({ id }) => id)
  await t.call(other, 'markAlerts', { ids })
  expect(await t.call(t.admin, 'markAlerts', { ids: [] })).toEqual({ unread: 2 })
  expect(await t.call(t.admin, 'markAlerts', { ids })).toEqual({ unread: 1 })
  expect((await t.call(t.admin, 'listAlerts', { unread: true })).items).toEqual(first.items)
  expect(await t.call(t.admin, 'markAlerts', { ids, read: false })).toEqual({ unread: 2 })

  await t.restart((KEPT_DAYS + 1) * DAY)
  await wait()
  expect(kindsOf(await inbox())).toEqual([['still_broken 2']])
})
