import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { inBatches } from '@/lib/base/batches'
import { StudioError } from '@/lib/base/errors'
import { type Page, readCursor, toPage } from '@/lib/base/paging'
import { isoSchema, pageQuery } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { Agent, PromptVersion, Tx } from '@/lib/db/client'
import type { Author } from '@/lib/subjects/audit/record'
import type { StoredDefinition } from './builtin-definition'
import { findAgent } from './find'
import { byAgentNameSchema } from './schemas'

const STATEMENT = { items: 500, size: 2 * 1024 * 1024 }

/** Who changed a prompt. `file` is studio.yaml, whether a start or a person applied it. */
export type PromptAuthor = Pick<Author, 'name'> & { via: Author['via'] | 'file' }

export const listPromptVersionsSchema = byAgentNameSchema.extend(pageQuery)

export const byPromptVersionSchema = byAgentNameSchema.extend({
  version: z.coerce.number<number | string>().pipe(z.int32().min(1)),
})

export const promptVersionSummarySchema = z.object({
  version: z.int(),
  createdAt: isoSchema,
  authorName: z.string().nullable().describe('Null for a prompt that was written before versions were kept'),
  via: z.string().nullable().describe('dashboard, api or file'),
})

export const promptVersionSchema = promptVersionSummarySchema.extend({ systemPrompt: z.string() })

export type PromptVersionSummary = z.output<typeof promptVersionSummarySchema>

/** The number that the agent's prompt has once the agent is given this definition. */
export function nextPromptVersion(
  agent: Pick<Agent, 'definition' | 'promptVersion'>,
  { systemPrompt }: Pick<StoredDefinition, 'systemPrompt'>,
): number | null {
  const isSame = (agent.definition as StoredDefinition | null)?.systemPrompt === systemPrompt
  return isSame ? agent.promptVersion : (agent.promptVersion ?? 0) + 1
}

/** Call in the transaction that gives the agents these prompts, with the agents locked. */
export async function recordPromptVersions(
  tx: Tx,
  { name: authorName, via }: PromptAuthor,
  createdAt: Date,
  prompts: Pick<PromptVersion, 'agentId' | 'version' | 'systemPrompt'>[],
): Promise<void> {
  for (const batch of inBatches(prompts, ({ systemPrompt }) => systemPrompt.length, STATEMENT)) {
    await tx.promptVersion.createMany({ data: batch.map((prompt) => ({ ...prompt, authorName, via, createdAt })) })
  }
}

/** Newest first, and without their texts, which may be long. */
export async function listPromptVersions(
  { db }: Studio,
  actor: Actor,
  { name, limit, cursor }: z.output<typeof listPromptVersionsSchema>,
): Promise<Page<PromptVersionSummary>> {
  const { id: agentId } = await findAgent(db, actor, name)
  const rows = await db.promptVersion.findMany({
    where: { agentId, version: { lt: readCursor(cursor, z.int32()) } },
    omit: { systemPrompt: true },
    orderBy: { version: 'desc' },
    take: limit + 1,
  })
  return toPage(rows.map(summaryOf), limit, ({ version }) => version)
}

export async function getPromptVersion(
  { db }: Studio,
  actor: Actor,
  { name, version }: z.output<typeof byPromptVersionSchema>,
): Promise<z.output<typeof promptVersionSchema>> {
  const { id: agentId } = await findAgent(db, actor, name)
  const row = await db.promptVersion.findUnique({ where: { agentId_version: { agentId, version } } })
  if (!row) throw new StudioError('not_found', 'agents.errors.unknownVersion', { values: { version } })
  return { ...summaryOf(row), systemPrompt: row.systemPrompt }
}

function summaryOf({ version, createdAt, authorName, via }: Omit<PromptVersion, 'systemPrompt'>): PromptVersionSummary {
  return { version, createdAt: createdAt.toISOString(), authorName, via }
}
