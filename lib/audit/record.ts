import { v7 as newId } from 'uuid'
import type { Actor } from '@/lib/core/actor'
import type { JsonObject } from '@/lib/core/schemas'
import type { Prisma, Tx } from '@/lib/db/client'

/** A member, an agent key, or Studio acting by itself. */
export type Author = Pick<Actor, 'userId' | 'name'> & { via: Actor['via'] | 'agent' | 'engine' }

export const ENGINE: Author = { userId: null, name: 'Studio', via: 'engine' }

export interface Change {
  workspaceId: string
  /** `subject.verb`, such as `schedule.paused`. */
  action: `${string}.${string}`
  subjectId: string
  subjectName: string
  /** Never a secret. An edit gives `{field: {from, to}}`. */
  details?: JsonObject
}

/** Call in the transaction that makes the changes. */
export async function audit(tx: Tx, author: Author, at: Date, changes: Change[]): Promise<void> {
  if (changes.length === 0) return
  await tx.auditEntry.createMany({
    data: changes.map((change) => ({
      ...change,
      id: newId(),
      at,
      authorId: author.userId,
      authorName: author.name,
      via: author.via,
      details: (change.details ?? {}) as Prisma.InputJsonObject,
    })),
  })
}
