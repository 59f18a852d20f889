import { range } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import { expect, test } from 'vitest'
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/base/time'
import { chargeRuns } from '@/lib/workflows/execution/charge'
import { createAlertsTest } from '@/test/alerts'
import { callAsAgent, connectAgents, quickAgent, registrationOf } from '@/test/remote'
import { failure } from '@/test/scripted-agent'
import { GATHER_BATCH } from './gather'
import { KEPT_DAYS } from './prune'
import { LONG_FREEZE_MS } from './remind'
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
  for (const minute of range(1, 4)) await t.addSchedule(broken, { cron: `${minute} 8 * * *`, pauseAfterFailures: 1 })
  await t.advance(MINUTE)
  await t.call(t.admin, 'markAlerts', {})

  await wait(4 * MINUTE)
  expect(kindsOf(await inbox())).toEqual([['paused_by_studio 3', 'first_failure 3']])
  expect(await t.call(t.admin, 'countUnreadAlerts', {})).toEqual({ unread: 1 })
  expect(mailbox.emails.map(({ subject }) => subject)).toEqual([
    expect.stringContaining('3 schedules were paused by Studio, and 1 other alert'),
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
  expect(kindsOf(await inbox())).toEqual([[`still_broken ${count}`], [`capability_withdrawn ${count}`]])
  await register(true)
  await wait()
  await t.call(t.admin, 'resumeSchedule', { id })
  expect(kindsOf(await inbox())).toEqual([[`capability_back ${count - 1}`], [`still_broken ${count - 1}`]])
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
  const charges = [{ runId: asking.starts[0]?.id ?? '', tokens: 80, cost: null }]
  await t.studio.db.$transaction((tx) => chargeRuns(t.studio, tx, [agent], charges, t.clock.now()))
  await t.advance(10 * SECOND)

  expect(
    kindsOf(await inbox(owner))
      .flat()
      .sort(),
  ).toEqual(['approval_waiting 1', 'budget_near 1', 'job_awaiting 1', 'slot_skipped 1'])
  expect(await inbox()).toMatchObject([
    { groups: [{ link: '/w/acme/agents/asking' }] },
    { groups: [{ link: expect.stringMatching(/^\/w\/acme\/approvals\/[\da-f-]+$/) }] },
  ])
  expect(await inbox(other)).toEqual([])

  await t.call(t.admin, 'stopRun', { id: asking.starts[0]?.id ?? '' })
  await t.studio.db.agent.update({ where: { id: asking.id }, data: { maxTokensPerDay: 1000 } })
  await t.advance(5 * SECOND)
  expect(
    kindsOf(await inbox(owner))
      .flat()
      .sort(),
  ).toEqual(['approval_waiting 1', 'slot_skipped 1'])
})

test('a broken schedule is recalled once a day, across restarts, until its owner pauses it', async () => {
  const { t, mailbox, broken, inbox, wait } = await createAlertsTest()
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
  expect(await reminders()).toHaveLength(1)
  await t.call(t.admin, 'pauseSchedule', { id })
  await t.restart(DAY)
  await wait()
  expect(await reminders()).toEqual([])
  expect(mailbox.emails.filter(({ subject }) => subject?.includes('still broken'))).toHaveLength(2)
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

test('what is settled leaves the inbox and the email, and a resumed schedule’s recovery is told', async () => {
  const { t, mailbox, broken, inbox, wait } = await createAlertsTest()
  broken.onStart = () => ({ status: 'failed', message: 'Credit balance too low, see https://example.com/bill?key=1' })
  for (const n of range(13)) {
    await t.addSchedule(broken, { name: `S${n}`, cron: '1,4 8 * * *', pauseAfterFailures: 1 })
  }
  await wait(50 * SECOND)
  const [paused] = (await inbox())[0]?.groups ?? []
  expect(paused).toMatchObject({ kind: 'paused_by_studio', count: 13 })
  const listed = paused?.items.map(({ scheduleId }) => scheduleId ?? '') ?? []
  for (const id of listed) await t.call(t.admin, 'resumeSchedule', { id })
  expect((await inbox())[0]?.groups[0]).toMatchObject({ count: 3, items: { length: 3 } })

  broken.onStart = () => ({ status: 'succeeded' })
  await wait(5 * MINUTE)
  expect(mailbox.emails.map(({ subject }) => subject)).toEqual([
    '[acme] 3 schedules were paused by Studio, and 1 other alert',
    '[acme] 10 schedules work again',
  ])
  const words = '“Credit balance too low, see https[:]//example.com/bill”'
  expect(mailbox.emails[0]?.text).toContain(`${words} · Agent reported a failure`)
  expect(mailbox.emails[0]?.text).toContain(`${words} · Paused after failures in a row`)
})

test('an approval goes at once to those who can give it, and is gone once it is given', async () => {
  const { t, mailbox, receiver, inbox, wait } = await createAlertsTest()
  const [asker, owner, demoted] = [
    await t.addMember('member'),
    await t.addMember('member'),
    await t.addMember('member'),
  ]
  await t.addAgent('guarded', { approvalMode: 'all' })
  const { id: missionId } = await t.call(asker, 'createMission', { name: 'Reports' })
  const ownerIds = [asker, owner, demoted].map(({ userId }) => userId ?? '')
  await t.call(asker, 'updateMission', { id: missionId, ownerIds })
  await t.studio.db.member.updateMany({ where: { userId: demoted.userId ?? '' }, data: { role: 'viewer' } })
  const webhook = await t.call(owner, 'createWebhook', { name: 'Chat', url: receiver.origin })
  receiver.statuses.push(503)
  await t.call(asker, 'executeAgent', { name: 'guarded', input: {}, missionId })
  await wait(15 * SECOND)
  const told = mailbox.emails.map(({ to }) => to?.[0]?.address)
  expect(told.sort()).toEqual(['admin@example.com', `${owner.name.replace(' ', '')}@example.com`])
  expect(await t.call(owner, 'countUnreadAlerts', {})).toEqual({ unread: 1 })

  const [message] = await inbox(owner)
  await t.call(owner, 'approveRun', { id: message?.groups[0]?.items[0]?.runId ?? '' })
  expect(await inbox(owner)).toEqual([])
  expect(await t.call(owner, 'countUnreadAlerts', {})).toEqual({ unread: 0 })
  await wait()
  expect(receiver.requests).toHaveLength(1)
  expect((await t.call(owner, 'listWebhookDeliveries', { id: webhook.id })).items).toMatchObject([
    { state: 'withheld', problem: { code: 'settled' } },
  ])
})

test('a start that keeps failing is flagged and told within five minutes, but not a blip', async () => {
  const { t, mailbox, inbox, wait } = await createAlertsTest()
  const [down, blip] = [await t.addAgent('down'), await t.addAgent('blip')]
  const error = { ...failure('agent_error', false), message: 'Disk full' }
  down.onStart = () => error
  blip.onStart = () => (blip.starts.length < 4 ? error : { status: 'running' })
  const { id } = await t.addSchedule(down, { name: 'Down', cron: '1 8 * * *' })
  await t.addSchedule(blip, { name: 'Blip', cron: '1 8 * * *' })
  // This one fails once, and then loses its place to a long job.
  const crowded = await t.addAgent('crowded', { maxConcurrentTasks: 1 })
  crowded.onStart = () => (crowded.starts.length === 1 ? error : { status: 'running' })
  for (const _ of range(2)) await t.addSchedule(crowded, { name: 'Pushed out', cron: '1 8 * * *' })
  const trouble = { code: 'stalled', reason: 'agent_error' }
  const flagged = async () => (await t.call(t.admin, 'listSchedules', { trouble: true })).items

  await wait(5 * MINUTE)
  expect(await flagged()).toMatchObject([
    { id, trouble },
    { name: 'Pushed out', trouble },
  ])
  expect(mailbox.emails).toMatchObject([
    { subject: '[acme] 2 schedules could not start', text: expect.stringContaining('“Disk full” · Agent error') },
  ])

  down.onStart = () => ({ status: 'running' })
  await wait()
  expect([...(await flagged()), ...(await inbox())]).toMatchObject([
    { name: 'Pushed out' },
    { title: '“Pushed out” could not start' },
  ])
  expect(mailbox.emails).toHaveLength(1)
})

test('a long wait for room, a disabled agent, a cancelled job and a long freeze are each told once', async () => {
  const { t, mailbox, inbox, wait } = await createAlertsTest()
  const owner = await t.addMember('member')
  const [full, off] = [
    await t.addAgent('full', { maxConcurrentTasks: 1, timeoutSeconds: DAY / SECOND }),
    await t.addAgent('off', { approvalMode: 'all' }),
  ]
  const quitter = await t.addAgent('quitter')
  full.onStart = () => ({ status: 'running' })
  quitter.onStart = () => ({ status: 'cancelled' })
  await t.addSchedule(full, { name: 'First', cron: '1 8 * * *' }, owner)
  await t.addSchedule(full, { name: 'Behind', cron: '2 8 * * *' }, owner)
  await t.addSchedule(off, { name: 'Off', cron: '1 8 * * *' }, owner)
  await t.addSchedule(quitter, { name: 'Quits', cron: '1,2 8 * * *' }, owner)
  await wait(2 * MINUTE)
  await t.call(t.admin, 'updateAgent', { name: 'off', enabled: false })
  await wait()
  await t.jump(HOUR)
  await wait()
  const { items } = await t.call(owner, 'listSchedules', { trouble: true })
  expect(Object.fromEntries(items.map(({ name, trouble }) => [name, `${trouble?.code} ${trouble?.reason}`]))).toEqual({
    Behind: 'stalled no_capacity',
    Off: 'unfinished agent_disabled',
    Quits: 'unfinished cancelled_by_agent',
  })
  const told = (await inbox(owner)).flatMap(({ groups }) =>
    groups.flatMap(({ items }) => items.map(({ name }) => name)),
  )
  expect(told.sort()).toEqual(['Behind', 'Off', 'Quits'])

  await t.call(t.admin, 'freezeWorkspace', {})
  await t.jump(LONG_FREEZE_MS)
  await wait(5 * MINUTE)
  expect(mailbox.emails.filter(({ subject }) => subject?.includes('is frozen'))).toHaveLength(1)
  await t.call(t.admin, 'unfreezeWorkspace', {})
  expect(kindsOf(await inbox(owner)).flat()).not.toContain('workspace_frozen 1')
})
