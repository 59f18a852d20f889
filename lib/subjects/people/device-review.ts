import { requireAdmin } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Studio } from '@/lib/context/studio'
import type { DeviceLogin, Tx } from '@/lib/db/client'
import { audit } from '@/lib/subjects/audit/record'
import type { AuthStudio } from '@/lib/subjects/auth/auth'
import { throttleFailures } from '@/lib/subjects/auth/throttle'
import type { DevicePreview } from './account-types'
import { deviceChange, showCode } from './device-login'
import { authorOf } from './users'
import { needsSecondFactor, type Outcome, requireActor, requireSignedIn, type Visit } from './visitor'

// The side of `supervaizer login` that a person sees in the browser.

export async function readDevice(
  studio: AuthStudio,
  visit: Visit,
  { code }: { code: string },
): Promise<Outcome<DevicePreview>> {
  const signedIn = await requireSignedIn(studio, visit.headers)
  const { userCode, clientName, address, createdAt } = await findPending(studio, signedIn.user.id, code)
  const workspaces = signedIn.workspaces.filter(({ role }) => role === 'admin')
  return { value: { code: showCode(userCode), clientName, address, requestedAt: createdAt.toISOString(), workspaces } }
}

export async function approveDevice(
  studio: AuthStudio,
  visit: Visit,
  { code, workspace }: { code: string; workspace: string },
): Promise<Outcome<null>> {
  const actor = await requireActor(studio, visit, workspace)
  requireAdmin(actor)
  const { workspaceId, userId } = actor
  const login = await findPending(studio, userId as string, code)
  await studio.db.$transaction(async (tx) => {
    await decide(tx, login, { state: 'approved', workspaceId, approverId: userId })
    await audit(tx, actor, studio.clock.now(), [deviceChange(workspaceId, 'device.approved', login)])
  })
  return { value: null }
}

/** A request names no workspace until it is approved, so a denial is written to each one that the person belongs to. */
export async function denyDevice(studio: AuthStudio, visit: Visit, { code }: { code: string }): Promise<Outcome<null>> {
  const { user, workspaces } = await requireSignedIn(studio, visit.headers)
  if (workspaces.length === 0) throw new StudioError('forbidden', 'auth.denialNeedsMember')
  if (workspaces.every((own) => own.needsSecondFactor)) throw needsSecondFactor()
  const login = await findPending(studio, user.id, code)
  await studio.db.$transaction(async (tx) => {
    await decide(tx, login, { state: 'denied' })
    const changes = workspaces.map(({ id }) => deviceChange(id, 'device.denied', login))
    await audit(tx, authorOf(user), studio.clock.now(), changes)
  })
  return { value: null }
}

function findPending(studio: Studio, userId: string, code: string): Promise<DeviceLogin> {
  const userCode = code.toUpperCase().replace(/[^A-Z]/g, '')
  return throttleFailures(studio, [['deviceCodeByUser', userId]], async () => {
    const login = await studio.db.deviceLogin.findUnique({
      where: { userCode, state: 'pending', expiresAt: { gt: studio.clock.now() } },
    })
    if (!login) throw deadCode()
    return login
  })
}

async function decide(tx: Tx, { deviceCodeHash }: DeviceLogin, data: Partial<DeviceLogin>): Promise<void> {
  const { count } = await tx.deviceLogin.updateMany({ where: { deviceCodeHash, state: 'pending' }, data })
  if (count === 0) throw deadCode()
}

function deadCode(): StudioError {
  return new StudioError('not_found', 'auth.deadCode', { field: 'code' })
}
