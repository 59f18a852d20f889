import type { Role } from './actor'

// These are apart from the other checks of a role so that the browser can import them without every message.

/** Viewers read the whole workspace, and can change, start, own or approve nothing. */
export function isReadOnly(role: Role): boolean {
  return role === 'viewer'
}

/** It takes an admin of some workspace to create another. */
export function mayCreateWorkspace(memberships: { role: Role }[]): boolean {
  return memberships.some(({ role }) => role === 'admin')
}
