import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import type { Page } from '@/lib/base/paging'
import type { Studio } from '@/lib/context/studio'
import { listAudit } from '@/lib/subjects/audit/list'
import type { listAuditSchema, WordedAuditEntry } from '@/lib/subjects/audit/schemas'
import { loadNames } from './names'
import { describeDetails } from './words'

/** The audit log with each entry's details also in the actor's language. */
export async function listAuditInWords(
  studio: Studio,
  actor: Actor,
  query: z.output<typeof listAuditSchema>,
): Promise<Page<WordedAuditEntry>> {
  const { items, nextCursor } = await listAudit(studio, actor, query)
  const reader = { locale: actor.locale, names: await loadNames(studio.db, actor, items) }
  return { items: items.map((entry) => ({ ...entry, facts: describeDetails(entry.details, reader) })), nextCursor }
}
