import { type Actor, adminOnly } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { type Phrase, say } from '@/lib/base/phrase'
import { inWords, type Refusal } from '@/lib/base/refusal'
import type { SecretBox } from '@/lib/base/secret-box'
import { toIso } from '@/lib/base/time'
import type { ToolServer, Tx } from '@/lib/db/client'
import { allowedToolsOf, openClient, openEndpoint } from './find'
import type { ListedTool, ToolServerView } from './schemas'
import { shownUrl } from './url'

const MAX_NAMED_AGENTS = 20

/** For each server's name, the first few agents that use it. Drafts and retired agents do not count. */
export async function findUsers(tx: Tx, workspaceId: string): Promise<Map<string, string[]>> {
  const rows = await tx.$queryRaw<{ server: string; agents: string[] }[]>`
    SELECT server, (array_agg(DISTINCT slug ORDER BY slug))[1:${MAX_NAMED_AGENTS}::int] AS agents
    FROM agents, jsonb_array_elements_text(definition->'toolServers') AS server
    WHERE "workspaceId" = ${workspaceId}::uuid AND kind = 'builtin' AND schedulable
    GROUP BY server`
  return new Map(rows.map(({ server, agents }) => [server, agents]))
}

/** Agents hold the name, perhaps in a file that Studio cannot change. */
export function whyNotRemoveName(agents: string[] = []): Refusal {
  if (agents.length === 0) return null
  const values = { count: agents.length, agents: agents.join(', ') }
  return new StudioError('conflict', 'toolServers.errors.inUse', { values })
}

export function viewToolServer(
  secrets: SecretBox,
  actor: Actor,
  server: ToolServer,
  agents: string[] = [],
): ToolServerView {
  const { url, headers } = openEndpoint(secrets, server)
  const allowedTools = allowedToolsOf(server)
  const problem = server.problem as Phrase | null
  const notAdmin = adminOnly(actor)
  const nameKept = inWords(notAdmin ?? whyNotRemoveName(agents), actor.locale)
  return {
    id: server.id,
    name: server.name,
    host: new URL(url).host,
    url: notAdmin ? null : shownUrl(url),
    headerNames: Object.keys(headers),
    oauthClientId: openClient(secrets, server)?.clientId ?? null,
    authorization: server.authorization,
    allowedTools,
    tools: (server.tools as ListedTool[]).map((tool) => ({
      ...tool,
      allowed: allowedTools?.includes(tool.name) ?? true,
    })),
    listedAt: toIso(server.listedAt),
    problem: problem && say(actor.locale, problem.key, problem.values),
    agents,
    createdAt: server.createdAt.toISOString(),
    blocked: { edit: inWords(notAdmin, actor.locale), rename: nameKept, delete: nameKept },
  }
}
