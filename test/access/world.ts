import { onTestFinished } from 'vitest'
import type { Actor } from '@/lib/base/actor'
import { DAY, later } from '@/lib/base/time'
import { startMailbox, startReceiver } from '../receivers'
import { createTestStudio } from '../studio'

/** In the name of everything that the workspace holds, so that a leak to another workspace shows. */
export const WORKSPACE_MARK = 'inhouse'
/** In the name of everything that the owner's mission holds, so that a leak to another member shows. */
export const MISSION_MARK = `${WORKSPACE_MARK}-private`

const PLENTY = 1_000_000

export type World = Awaited<ReturnType<typeof createWorld>>

/** A workspace with a person in each role, and ways to make a fresh subject for each call. */
export async function createWorld() {
  const [mailbox, receiver] = await Promise.all([startMailbox(), startReceiver()])
  onTestFinished(mailbox.close)
  onTestFinished(receiver.close)
  const t = await createTestStudio({
    settings: {
      smtp: { url: mailbox.url, from: 'studio@example.com' },
      apiRatePerMinute: PLENTY,
      startsPerMinute: { admin: PLENTY, member: PLENTY },
      limits: { maxActionsPerMinute: PLENTY, maxConcurrentTasks: PLENTY, maxTokensPerDay: PLENTY },
    },
  })
  const { admin } = t
  const owner = await t.addMember('member')
  const [member, viewer] = [await t.addMember('member'), await t.addMember('viewer')]
  const outsider = await t.addWorkspace('elsewhere')

  let count = 0
  const newName = (mark = WORKSPACE_MARK): string => `${mark}-${++count}`
  const [agent, gatedAgent] = [newName(), newName()]
  await t.addAgent(agent)
  await t.addAgent(gatedAgent, { approvalMode: 'all' })
  const { id: missionId } = await t.call(owner, 'createMission', { name: MISSION_MARK })
  const newTerms = () => ({ missionId, agent, name: newName(MISSION_MARK), cron: '0 9 1 1 *', timezone: 'UTC' })
  const newSchedule = async (): Promise<string> => (await t.call(owner, 'createSchedule', newTerms())).id
  const newWebhookTerms = () => ({ name: newName(MISSION_MARK), url: receiver.origin, format: 'standard' as const })
  const newToolServerTerms = () => ({ name: newName(), url: receiver.origin })
  const scheduleId = await newSchedule()

  const invite = async (email: string): Promise<string> =>
    (await t.call(admin, 'createInvitation', { email, sendEmail: false })).id

  /** Asked for by the admin, in the owner's mission. */
  const newWaitingRun = async (): Promise<string> =>
    (await t.call(admin, 'executeAgent', { name: gatedAgent, missionId })).runId

  return {
    t,
    people: { admin, owner, member, viewer, outsider } satisfies Record<string, Actor>,
    agent,
    missionId,
    scheduleId,
    runId: await newWaitingRun(),
    newName,
    newTerms,
    newSchedule,
    newWaitingRun,
    async newPausedSchedule(): Promise<string> {
      return (await t.call(owner, 'pauseSchedule', { id: await newSchedule() })).id
    },
    async newTimedOutRun(open: boolean): Promise<string> {
      const data = { state: 'timed_out', open, checkAt: null, finishedAt: t.studio.clock.now() } as const
      return (await t.studio.db.run.update({ where: { id: await newWaitingRun() }, data })).id
    },
    async newRequest(): Promise<{ id: string; requestId: string }> {
      const { id, workspaceId, agentId } = await t.studio.db.run.findUniqueOrThrow({
        where: { id: await newWaitingRun() },
      })
      const [title, createdAt] = [newName(MISSION_MARK), t.studio.clock.now()]
      const content = JSON.stringify({ kind: 'question', question: title })
      const request = await t.studio.db.runRequest.create({
        data: {
          ...{ id: crypto.randomUUID(), runId: id, workspaceId, agentId, missionId, key: 'ask', title, content },
          ...{ kind: 'question', state: 'open', createdAt, expiresAt: later(createdAt, DAY) },
        },
      })
      return { id, requestId: request.id }
    },
    newMember: async (): Promise<string> => (await t.addMember('viewer')).userId as string,
    newInvitation: () => invite(`${newName()}@example.com`),
    async newInvitationBack(): Promise<string> {
      const { id, email } = await t.call(await t.addMember('viewer'), 'getMe', {})
      await t.call(admin, 'removeMember', { id: id as string })
      return invite(email as string)
    },
    newKey: async (maker: Actor, kind: string): Promise<string> =>
      (await t.call(maker, 'createKey', { name: newName(), kind })).id,
    newWebhookTerms,
    async newWebhook(): Promise<string> {
      // A person may have only a few.
      await t.studio.db.alertWebhook.deleteMany()
      return (await t.call(owner, 'createWebhook', newWebhookTerms())).id
    },
    newToolServerTerms,
    async newToolServer(): Promise<string> {
      // A workspace may have only a few.
      await t.studio.db.toolServer.deleteMany()
      return (await t.call(admin, 'createToolServer', newToolServerTerms())).id
    },
    newCalendar: async (): Promise<string> =>
      (await t.call(owner, 'createCalendar', { name: newName(), days: ['2030-12-25'] })).id,
  }
}
