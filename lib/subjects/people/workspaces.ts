import { v7 as newId } from 'uuid'
import { StudioError } from '@/lib/base/errors'
import { mayCreateWorkspace } from '@/lib/base/read-only'
import { slugify } from '@/lib/base/slug'
import type { Tx, User } from '@/lib/db/client'
import { lockAccounts } from '@/lib/subjects/access/locks'
import { type Author, audit } from '@/lib/subjects/audit/record'
import type { AuthStudio } from '@/lib/subjects/auth/auth'
import type { Membership } from './account-types'
import { MAX_SLUG_LENGTH } from './schemas'
import { authorOf } from './users'
import { needsSecondFactor, type Outcome, requireSignedIn, type Visit } from './visitor'

const MAX_WORKSPACES_PER_PERSON = 200

type NewWorkspace = Omit<Membership, 'role'>

export function slugOf(name: string): string {
  return slugify(name, MAX_SLUG_LENGTH) || 'workspace'
}

export async function foundWorkspace(
  tx: Tx,
  author: Author,
  now: Date,
  workspace: NewWorkspace,
  admin: Pick<User, 'id' | 'email'>,
  slugField: string,
): Promise<Membership> {
  const { id, slug, name } = workspace
  await lockAccounts(tx)
  if (await tx.workspace.findUnique({ where: { slug } })) {
    throw new StudioError('conflict', 'auth.slugTaken', { field: slugField, values: { slug } })
  }
  const members = { create: { userId: admin.id, role: 'admin' as const, createdAt: now } }
  await tx.workspace.create({ data: { ...workspace, createdAt: now, members } })
  const details = { admin: admin.email }
  await audit(tx, author, now, [
    { workspaceId: id, action: 'workspace.created', subjectId: id, subjectName: name, details },
  ])
  return { ...workspace, role: 'admin' }
}

export async function createWorkspace(
  studio: AuthStudio,
  visit: Visit,
  { name, slug }: { name: string; slug?: string },
): Promise<Outcome<Membership>> {
  const { user, workspaces } = await requireSignedIn(studio, visit.headers)
  if (!mayCreateWorkspace(workspaces)) throw new StudioError('forbidden', 'errors.adminOnly')
  if (!mayCreateWorkspace(workspaces.filter((own) => !own.needsSecondFactor))) throw needsSecondFactor()
  if (workspaces.length >= MAX_WORKSPACES_PER_PERSON) {
    throw new StudioError('conflict', 'auth.tooManyWorkspaces', { values: { limit: MAX_WORKSPACES_PER_PERSON } })
  }
  const workspace = { id: newId(), name, slug: slug ?? slugOf(name) }
  // The slug is this step's idempotency key: a repeat leads to the workspace that the first request made.
  const earlier = workspaces.find((own) => own.slug === workspace.slug && own.name === name && own.role === 'admin')
  if (earlier) return { value: earlier }
  const value = await studio.db.$transaction((tx) =>
    foundWorkspace(tx, authorOf(user), studio.clock.now(), workspace, user, slug ? 'slug' : 'name'),
  )
  return { value }
}
