import { isEqual, uniq } from 'es-toolkit'
import type { Phrase } from '@/lib/base/phrase'
import { SECOND } from '@/lib/base/time'
import type { Tx } from '@/lib/db/client'
import { findSecrets } from '@/lib/forms/secret-names'
import { qualifiedName } from '@/lib/subjects/tool-servers/tool-names'
import { type ApprovalColumns, requestExpiryMs, requiredTools } from './approval'
import type { Definition } from './builtin-definition'

/** What a workspace has for a definition to name. */
export interface Catalog {
  providers: string[]
  /** A server's tools are null until it has listed them. */
  toolServers: { name: string; tools: string[] | null }[]
}

type References = Pick<Definition, 'provider' | 'model' | 'fallback' | 'toolServers' | 'tools'> & {
  systemPrompt?: string
  mcpServers?: object | null
}

export interface ReferenceProblem extends Phrase {
  path: (string | number)[]
}

export async function loadCatalog(tx: Tx, workspaceId: string): Promise<Catalog> {
  const providers = await tx.provider.findMany({ where: { workspaceId }, select: { name: true } })
  const toolServers = await tx.$queryRaw<Catalog['toolServers']>`
    SELECT name, CASE WHEN "listedAt" IS NOT NULL THEN jsonb_path_query_array(tools, '$[*].name') END AS tools
    FROM tool_servers WHERE "workspaceId" = ${workspaceId}::uuid`
  return { providers: providers.map(({ name }) => name), toolServers }
}

/**
 * Spells each provider and tool server as the workspace does, and lists the names that it does not know. What the
 * stored definition already names is not listed, so that a tool which its server has dropped blocks no other change.
 */
export function checkReferences<Given extends References>(
  given: Given,
  catalog: Catalog,
  stored: References = {},
): { definition: Given; problems: ReferenceProblem[] } {
  const problems: ReferenceProblem[] = []

  function spell(kind: 'Provider' | 'Server', name: string, path: ReferenceProblem['path'], kept: unknown[]): string {
    const known = kind === 'Provider' ? catalog.providers : catalog.toolServers.map((server) => server.name)
    const found = known.find((each) => each === name) ?? known.find((each) => each.toLowerCase() === name.toLowerCase())
    if (!found && !kept.includes(name)) problems.push({ path, key: `agents.errors.unknown${kind}`, values: { name } })
    return found ?? name
  }

  const definition = { ...given }
  const { provider, model, fallback, toolServers, tools = [] } = given
  if (given.systemPrompt !== stored.systemPrompt && findSecrets(given.systemPrompt).length > 0) {
    problems.push({ path: ['systemPrompt'], key: 'secrets.errors.inPrompt' })
  }
  if (provider) definition.provider = spell('Provider', provider, ['provider'], [stored.provider])
  if (provider && !model) problems.push({ path: ['provider'], key: 'agents.errors.noModel', values: { provider } })
  if (fallback?.provider) {
    const name = spell('Provider', fallback.provider, ['fallback', 'provider'], [stored.fallback?.provider])
    definition.fallback = { ...fallback, provider: name }
  }
  if (toolServers) {
    definition.toolServers = uniq(
      toolServers.map((name, index) => spell('Server', name, ['toolServers', index], stored.toolServers ?? [])),
    )
  }

  const offered = offeredTools(definition, catalog)
  const kept = isEqual(definition.toolServers, stored.toolServers) ? (stored.tools ?? []) : []
  for (const [index, name] of tools.entries()) {
    if (offered && !offered.has(name) && !kept.includes(name)) {
      problems.push({ path: ['tools', index], key: 'agents.errors.unknownTool', values: { name } })
    }
  }
  return { definition, problems }
}

export interface Guarded extends ApprovalColumns {
  /** Null for a remote agent. */
  definition: References | null
}

/** Lists the approval settings that would not do what they say. As above, what was stored before is not listed. */
export function checkApproval(agent: Guarded, catalog: Catalog, stored?: Guarded): ReferenceProblem[] {
  const { definition, approvalExpirySeconds: expiry, approvalEscalateSeconds: escalation } = agent
  const problem = (path: ReferenceProblem['path'], key: Phrase['key'], name = ''): ReferenceProblem[] => [
    { path: ['approval', ...path], key, values: { name } },
  ]
  if (escalation && escalation * SECOND >= requestExpiryMs(expiry)) {
    return problem(['escalateAfterSeconds'], 'approvals.settings.lateEscalation')
  }
  if (agent.approvalMode !== 'selective') return []
  if (!definition) return problem(['mode'], 'approvals.settings.builtinOnly')
  if (agent.approvalRequired.length === 0) return problem(['mode'], 'approvals.settings.noneRequired')
  const offered = offeredTools(definition, catalog)
  const kept = stored && isEqual(definition.toolServers, stored.definition?.toolServers) ? requiredTools(stored) : []
  return agent.approvalRequired.flatMap((name, index) =>
    offered && !offered.has(name) && !kept.includes(name)
      ? problem(['required', index], 'approvals.settings.unknownTool', name)
      : [],
  )
}

/** Null if they are not all known. The servers of studio.yaml are asked only when a run starts. */
function offeredTools({ toolServers = [], mcpServers }: References, catalog: Catalog): Set<string> | null {
  const lists = toolServers.map((name) => catalog.toolServers.find((server) => server.name === name)?.tools)
  if (Object.keys(mcpServers ?? {}).length > 0 || lists.some((tools) => !tools)) return null
  return new Set(
    toolServers.flatMap((server, index) => (lists[index] ?? []).flatMap((tool) => [tool, qualifiedName(server, tool)])),
  )
}
