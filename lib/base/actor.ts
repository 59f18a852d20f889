import { StudioError } from './errors'
import type { Locale } from './locale'
import { isReadOnly } from './read-only'
import { enforce, type Refusal } from './refusal'

export const ROLES = ['admin', 'member', 'viewer'] as const

export type Role = (typeof ROLES)[number]

/** Who is asking, in which workspace. */
export interface Actor {
  workspaceId: string
  workspaceSlug: string
  /** Null for the operator, who acts through the host's command line. */
  userId: string | null
  name: string
  role: Role
  locale: Locale
  via: 'dashboard' | 'api' | 'mcp' | 'host'
  /** The missions that they own, if these were looked up ahead for a read of many queries. */
  ownedMissionIds?: string[]
}

export function adminOnly({ role }: Actor): Refusal {
  return role === 'admin' ? null : new StudioError('forbidden', 'errors.adminOnly')
}

export function whyNotWrite({ role }: Actor): Refusal {
  return isReadOnly(role) ? new StudioError('forbidden', 'errors.readOnly') : null
}

export function requireAdmin(actor: Actor): void {
  enforce(adminOnly(actor))
}

export function requireWriter(actor: Actor): void {
  enforce(whyNotWrite(actor))
}
