import { randomUUID } from 'node:crypto'
import { perform } from '@/lib/api/perform'
import { operations } from '@/lib/api/registry'
import type { ApiStudio } from '@/lib/api/studio'
import type { Actor } from '@/lib/base/actor'
import { settingsFor } from '@/lib/kit'
import { revokeKeys } from '@/lib/subjects/people/keys'
import { createSignInLink, initialise, needsSetup } from '@/lib/subjects/people/setup'
import { startExampleAgents } from '../agents'
import { startConnectedAgents } from './connected'
import { startDigestDemo } from './digest'

const WORKSPACE = 'demo'
const KEY_NAME = 'Example agents'

const SCHEDULES = [
  { agent: 'host-report', name: 'Machine check', cron: '* * * * *', input: { title: 'Machine check', seconds: 5 } },
  { agent: 'prime-counter', name: 'Count primes', every: '2m', input: { below: 1_000_000 } },
  { agent: 'prime-counter', name: 'Month-end count', cron: '0 18 LWD * *', input: { below: 1_000_000 } },
]

const FOLLOW_UP = { agent: 'host-report', name: 'Check after counting', input: { title: 'After counting', seconds: 2 } }

interface Demo {
  signInLink: string
  /** The page of the digest's schedule, unless that has been deleted. */
  digestLink: string | null
  close(): Promise<unknown>
}

/** Sets up whatever the demo still lacks, and starts its agents. Every run in its history is one that happened. */
export async function prepareDemo(studio: ApiStudio): Promise<Demo> {
  if (await needsSetup(studio.db)) {
    await initialise(studio, { email: 'admin@example.com', password: randomUUID(), workspace: WORKSPACE })
  }
  const admin = await findAdmin(studio)
  const agents = await startExampleAgents({
    studio: settingsFor(studio.settings.url, WORKSPACE, await replaceAgentKey(studio, admin)),
    now: () => studio.clock.now(),
  })
  const { timeZone: timezone } = Intl.DateTimeFormat().resolvedOptions()
  if ((await studio.db.schedule.count({ where: { deletedAt: null } })) === 0) {
    const mission = await perform(studio, admin, operations.createMission, { name: 'Housekeeping' })
    const common = { missionId: mission.id, timezone }
    for (const schedule of SCHEDULES) {
      const { id: after } = await perform(studio, admin, operations.createSchedule, { ...schedule, ...common })
      if (schedule.every) await perform(studio, admin, operations.createSchedule, { ...FOLLOW_UP, ...common, after })
    }
  }
  const connected = await startConnectedAgents(studio, admin)
  const digest = await startDigestDemo(studio, admin, timezone)
  return {
    signInLink: await createSignInLink(studio, admin.userId),
    digestLink: digest.scheduleId && `${studio.settings.url}/w/${WORKSPACE}/schedules/${digest.scheduleId}`,
    close: () => Promise.all([agents.close(), connected.close(), digest.close()]),
  }
}

async function findAdmin(studio: ApiStudio): Promise<Actor & { userId: string }> {
  const { workspaceId, user } = await studio.db.member.findFirstOrThrow({
    where: { workspace: { slug: WORKSPACE }, role: 'admin' },
    orderBy: { createdAt: 'asc' },
    include: { user: true },
  })
  return {
    workspaceId,
    workspaceSlug: WORKSPACE,
    userId: user.id,
    name: user.name,
    role: 'admin',
    locale: 'en',
    via: 'host',
  }
}

/** Studio keeps no readable copy of a key, and revoking the last one frees its agents for the new one. */
async function replaceAgentKey(studio: ApiStudio, admin: Actor): Promise<string> {
  await studio.db.$transaction((tx) => revokeKeys(tx, admin, studio.clock.now(), { configId: 'agent', name: KEY_NAME }))
  return (await perform(studio, admin, operations.createKey, { kind: 'agent', name: KEY_NAME })).key
}
