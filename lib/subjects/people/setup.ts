import { v7 as newId } from 'uuid'
import { z } from 'zod'
import { parseInput } from '@/lib/base/input'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { lockAccounts } from '@/lib/subjects/access/locks'
import type { AuthStudio } from '@/lib/subjects/auth/auth'
import { mintKey } from '@/lib/subjects/auth/keys'
import { startSession } from '@/lib/subjects/auth/sessions'
import type { Landing } from './account-types'
import { grantKey } from './keys'
import { deadLink, findLink, issueLink } from './links'
import { emailSchema, newPasswordSchema, slugSchema } from './schemas'
import { authorOf, createUser, hashPassword, OPERATOR } from './users'
import type { Outcome, Visit } from './visitor'
import { foundWorkspace, slugOf } from './workspaces'

const initialiseSchema = z.strictObject({ email: emailSchema, password: newPasswordSchema, workspace: slugSchema })

interface SetupInput extends z.output<typeof initialiseSchema> {
  token: string
  name: string
}

export async function needsSetup(tx: Tx): Promise<boolean> {
  return !(await tx.member.findFirst({ where: { role: 'admin' }, select: { userId: true } }))
}

/** Returns null once there is an admin. Each node may print its own link, and using one makes the others invalid. */
export async function createSetupLink(studio: Studio): Promise<string | null> {
  if (!(await needsSetup(studio.db))) return null
  return (await issueLink(studio, studio.db, { kind: 'setup' })).link
}

export async function createSignInLink(studio: Studio, userId: string): Promise<string> {
  return (await issueLink(studio, studio.db, { kind: 'sign_in', userId })).link
}

export async function readSetup(studio: Studio, visit: Visit, { token }: { token: string }): Promise<Outcome<null>> {
  await findLink(studio, visit, 'setup', token)
  if (!(await needsSetup(studio.db))) throw deadLink('setup')
  return { value: null }
}

export async function completeSetup(studio: AuthStudio, visit: Visit, input: SetupInput): Promise<Outcome<Landing>> {
  await readSetup(studio, visit, input)
  const passwordHash = await hashPassword(studio, input.password)
  const user = { id: newId(), name: input.name, email: input.email, locale: visit.locale, passwordHash }
  const workspace = { id: newId(), name: input.workspace, slug: slugOf(input.workspace) }
  await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await lockAccounts(tx)
    if (!(await needsSetup(tx))) throw deadLink('setup')
    await createUser(tx, now, user)
    await foundWorkspace(tx, authorOf(user), now, workspace, user, 'workspace')
  })
  return { value: { workspace: workspace.slug }, cookies: await startSession(studio, user.id, 'host') }
}

/** Set-up by the operator: a new workspace, a new person as its admin, and one key of each kind. */
export async function initialise(
  studio: AuthStudio,
  input: z.input<typeof initialiseSchema>,
): Promise<{ workspace: string; apiKey: string; agentKey: string }> {
  const { email, password, workspace: slug } = parseInput(initialiseSchema, input)
  const name = email.slice(0, email.indexOf('@'))
  const user = { id: newId(), name, email, locale: 'en' as const, passwordHash: await hashPassword(studio, password) }
  const workspace = { id: newId(), name: slug, slug }
  const apiKey = await mintKey(studio, 'api', user.id, 'studio init')
  const agentKey = await mintKey(studio, 'agent', workspace.id, 'studio init')
  await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await createUser(tx, now, user)
    await foundWorkspace(tx, OPERATOR, now, workspace, user, 'workspace')
    const issuer = { ...authorOf(user), via: 'host' as const, workspaceId: workspace.id }
    for (const key of [apiKey, agentKey]) await grantKey(tx, issuer, now, key)
  })
  return { workspace: slug, apiKey: apiKey.key, agentKey: agentKey.key }
}
