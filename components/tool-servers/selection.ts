import { difference, intersection } from 'es-toolkit'
import type { ToolServerView } from '@/lib/subjects/tool-servers/schemas'
import { namesTool, qualifiedName } from '@/lib/subjects/tool-servers/tool-names'

/** As in an agent's definition. Without `tools`, the agent may call all that its servers allow. */
export interface ToolSelection {
  toolServers: string[]
  tools?: string[]
}

export type Server = Pick<ToolServerView, 'name' | 'tools'>

/** The names of the tools that are ticked on one server, with those that it no longer offers. */
export function tickedOn({ name: server, tools: offered }: Server, { tools }: ToolSelection): string[] {
  const allowed = offered.filter((tool) => tool.allowed).map(({ name }) => name)
  if (!tools) return allowed
  const prefix = qualifiedName(server, '')
  const own = tools.filter((entry) => entry.startsWith(prefix)).map((entry) => entry.slice(prefix.length))
  return [
    ...allowed.filter((name) => tools.some((entry) => namesTool(entry, server, name))),
    ...own.filter((name) => !allowed.includes(name)),
  ]
}

/**
 * The selection with these tools ticked on one server, or with null, without that server. Each tool is written with its
 * server's name, so that no tool which any server adds later is granted.
 */
export function withTicks(
  selection: ToolSelection,
  servers: Server[],
  changed: string,
  ticked: string[] | null,
): Required<ToolSelection> {
  const { toolServers: before, tools = [] } = selection
  const known = servers.filter(({ name }) => before.includes(name))
  const isOfKnownServer = (entry: string): boolean =>
    before.some((name) => entry.startsWith(qualifiedName(name, ''))) ||
    known.some((server) => server.tools.some(({ name }) => name === entry))
  const others = known
    .filter(({ name }) => name !== changed)
    .flatMap((server) => tickedOn(server, selection).map((tool) => qualifiedName(server.name, tool)))
  return {
    toolServers: ticked ? [...new Set([...before, changed])] : before.filter((name) => name !== changed),
    tools: [
      // These belong to the servers of the operator's file.
      ...tools.filter((entry) => !isOfKnownServer(entry)),
      ...others,
      ...(ticked ?? []).map((tool) => qualifiedName(changed, tool)),
    ],
  }
}

function notReadOnly({ tools }: Server, names: string[]): string[] {
  return names.filter((name) => !tools.find((tool) => tool.name === name)?.annotations.readOnlyHint)
}

/** The selected tools that their servers do not mark read-only, for which approval is preselected. */
export function unsafeTools(selection: ToolSelection, servers: Server[]): string[] {
  return servers
    .filter(({ name }) => selection.toolServers.includes(name))
    .flatMap((server) =>
      notReadOnly(server, tickedOn(server, selection)).map((tool) => qualifiedName(server.name, tool)),
    )
}

/** What needs approval once a server's ticks have changed: a tool leaves with its tick, and joins unless read-only. */
export function requiredAfter(
  selection: ToolSelection,
  required: string[],
  servers: Server[],
  changed: Server,
  ticked: string[] | null,
): string[] {
  const held = { toolServers: selection.toolServers, tools: required }
  const before = selection.toolServers.includes(changed.name) ? tickedOn(changed, selection) : []
  const joining = notReadOnly(changed, difference(ticked ?? [], before))
  const staying = intersection(intersection(tickedOn(changed, held), before), ticked ?? [])
  return withTicks(held, servers, changed.name, ticked && [...staying, ...joining]).tools
}
