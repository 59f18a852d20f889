import { Prisma, type Tx } from '@/lib/db/client'

/** Whether agent `a` has a model at a provider that exists, as `resolveModel` needs. Null if it names no provider. */
export const HAS_NAMED_PROVIDER = Prisma.sql`
  CASE WHEN a.definition->>'provider' IS NOT NULL THEN a.definition->>'model' IS NOT NULL AND EXISTS (
    SELECT FROM providers p WHERE p."workspaceId" = a."workspaceId" AND p.name = a.definition->>'provider') END`

export interface ProviderUse {
  count: number
  /** One of the agents, to name in a refusal. */
  example: string
}

/** The agents that use each provider, by the provider's name. */
export async function selectProviderUses(tx: Tx, workspaceId: string): Promise<Map<string, ProviderUse>> {
  const rows = await tx.$queryRaw<(ProviderUse & { name: string })[]>`
    SELECT p.name, count(DISTINCT a.id)::int AS count, min(a."displayName") AS example
    FROM agents a
    CROSS JOIN LATERAL (VALUES (a.definition->>'provider'), (a.definition->'fallback'->>'provider')) used(name)
    JOIN providers p ON p."workspaceId" = a."workspaceId" AND p.name = used.name
    WHERE a."workspaceId" = ${workspaceId}::uuid AND a.kind = 'builtin' AND a.schedulable
    GROUP BY p.name`
  return new Map(rows.map(({ name, ...use }) => [name, use]))
}
