import type { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import type { Commit } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import { findToolServer, type ToolServerRow } from '@/lib/subjects/tool-servers/find'
import type {
  createToolServerSchema,
  finishSignInSchema,
  ToolServerView,
  updateToolServerSchema,
} from '@/lib/subjects/tool-servers/schemas'
import { addToolServer, editToolServer, getToolServer } from '@/lib/subjects/tool-servers/tool-servers'

// What an admin does to a tool server that also calls it. The MCP library is loaded only then.

async function showWithTools(studio: Studio, actor: Actor, server: ToolServerRow): Promise<ToolServerView> {
  await (await import('./catalog')).readTools(studio, server)
  return getToolServer(studio, actor, server)
}

/** A server that cannot be reached is kept, with its problem. */
export async function createToolServer(
  studio: Studio,
  actor: Actor,
  input: z.output<typeof createToolServerSchema>,
  commit: Commit,
): Promise<ToolServerView> {
  return showWithTools(studio, actor, await addToolServer(studio, actor, input, commit))
}

export async function updateToolServer(
  studio: Studio,
  actor: Actor,
  input: z.output<typeof updateToolServerSchema>,
): Promise<ToolServerView> {
  const { server, accessChanged } = await studio.db.$transaction((tx) => editToolServer(studio, tx, actor, input))
  return accessChanged ? showWithTools(studio, actor, server) : getToolServer(studio, actor, server)
}

export async function refreshToolServer(studio: Studio, actor: Actor, { id }: { id: string }): Promise<ToolServerView> {
  const server = await findToolServer(studio.db, actor, id)
  requireAdmin(actor)
  return showWithTools(studio, actor, server)
}

export async function beginToolServerSignIn(
  studio: Studio,
  actor: Actor,
  input: { id: string },
): Promise<{ url: string }> {
  return (await import('./sign-in')).beginSignIn(studio, actor, input)
}

export async function finishToolServerSignIn(
  studio: Studio,
  actor: Actor,
  input: z.output<typeof finishSignInSchema>,
): Promise<ToolServerView> {
  return showWithTools(studio, actor, await (await import('./sign-in')).finishSignIn(studio, actor, input))
}
