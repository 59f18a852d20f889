import type { AuthProvider } from '@modelcontextprotocol/client'
import type { Redactor } from '@/lib/base/redact'
import { MINUTE, SECOND } from '@/lib/base/time'
import type { ToolServerRow } from '@/lib/subjects/tool-servers/find'
import { causeOf } from './mcp'
import type { Grant } from './oauth'
import { ToolServerProblem } from './problem'
import { openGrant, replaceGrant, type ToolStudio } from './refresh'

const REFRESH_AHEAD_MS = MINUTE

/** An access token is `due` shortly before it expires. One with no stated lifetime is used until it is refused. */
export function ageOf({ tokens }: Pick<Grant, 'tokens'>, grantedAt: Date, now: Date): 'fresh' | 'due' | 'expired' {
  if (!tokens.expires_in) return 'fresh'
  const lifetime = tokens.expires_in * SECOND
  const left = grantedAt.getTime() + lifetime - now.getTime()
  if (left <= 0) return 'expired'
  return left <= Math.min(REFRESH_AHEAD_MS, lifetime / 4) ? 'due' : 'fresh'
}

/** Gives one connection its access token, and a new one when that runs out. Undefined for a server without OAuth. */
export function createAuthProvider(
  studio: ToolStudio,
  first: ToolServerRow,
  redact: Redactor,
): AuthProvider | undefined {
  if (first.authorization === 'none' || first.authorization === 'needed') return undefined
  let held = hold(first)

  function hold(server: ToolServerRow | null): { sealed: string; grant: Grant; grantedAt: Date } | undefined {
    // The connection keeps the address that it began with, and must not get the tokens of a new one.
    if (!server?.sealedGrant || !server.grantedAt || server.sealedUrl !== first.sealedUrl) return undefined
    const grant = openGrant(studio, server.sealedGrant)
    redact.add([grant.tokens.access_token, grant.tokens.refresh_token, grant.client.client_secret])
    return { sealed: server.sealedGrant, grant, grantedAt: server.grantedAt }
  }

  function current(): NonNullable<typeof held> {
    if (!held) throw new ToolServerProblem({ key: 'toolServers.problem.lost', values: { server: first.name } })
    return held
  }

  async function renew(): Promise<void> {
    const replaced = await replaceGrant(studio, first.id, current().sealed).catch((error: unknown) => {
      const values = { server: first.name, cause: causeOf(error) }
      throw new ToolServerProblem({ key: 'toolServers.problem.refresh', values })
    })
    held = hold(replaced)
  }

  return {
    async token() {
      const { grant, grantedAt } = current()
      const age = ageOf(grant, grantedAt, studio.clock.now())
      if (age === 'expired') await renew()
      // A token that is only due still serves while its authorisation server is down.
      else if (age === 'due' && grant.tokens.refresh_token) await renew().catch(() => {})
      return current().grant.tokens.access_token
    },
    onUnauthorized: renew,
  }
}
