import { StudioError } from './errors'
import type { Locale } from './locale'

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
  via: 'dashboard' | 'api' | 'host'
}

export function requireAdmin(actor: Actor): void {
  if (actor.role !== 'admin') throw new StudioError('forbidden', 'errors.adminOnly')
}

export function requireWriter(actor: Actor): void {
  if (actor.role === 'viewer') throw new StudioError('forbidden', 'errors.readOnly')
}
