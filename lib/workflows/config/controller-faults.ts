import type { Tx } from '@/lib/db/client'
import { URL_FIELDS } from '@/lib/subjects/agents/endpoint'
import { loadControllers } from '@/lib/workflows/registration/controllers'
import type { DeclaredEndpoint } from './endpoints'
import { STORED } from './file-schema'
import { type Fault, fault, type Path } from './problems'

/** Refuses the entries that lead to a Supervaizer agent. It looks names up, so never call it in a transaction. */
export async function controllerFaults(
  tx: Tx,
  workspaceId: string,
  entries: { path: Path; endpoint: DeclaredEndpoint | null }[],
): Promise<Fault[]> {
  const addressed = entries.flatMap(({ path, endpoint }) => (endpoint ? { path, ...endpoint } : []))
  if (addressed.length === 0) return []
  const findController = await loadControllers(tx, workspaceId)
  const checks = addressed.map(async ({ path, kind, access: { url, origin = null } }) => {
    const slug = url !== STORED && (await findController([url, origin]))
    return slug ? [fault([...path, kind, URL_FIELDS[kind]], 'endpoints.errors.controller', { slug })] : []
  })
  return (await Promise.all(checks)).flat()
}
