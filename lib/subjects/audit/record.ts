import { v7 as newId } from 'uuid'
import type { Actor } from '@/lib/base/actor'
import type { JsonObject } from '@/lib/base/schemas'
import type { Tx } from '@/lib/db/client'
import { insertRows } from '@/lib/db/rows'
import type { en } from '@/messages/en'

/** A member, an agent key, or Studio acting by itself. */
export type Author = Pick<Actor, 'userId' | 'name'> & { via: Actor['via'] | 'agent' | 'engine' }

export const ENGINE: Author = { userId: null, name: 'Studio', via: 'engine' }

// The actions are those that have words, so a new one without any fails the type check.
type Actions = typeof en.audit.actions

export type AuditVerb<Subject extends keyof Actions> = keyof Actions[Subject] & string

export interface Change {
  workspaceId: string
  /** `subject.verb`, such as `schedule.paused`. */
  action: { [Subject in keyof Actions]: `${Subject}.${AuditVerb<Subject>}` }[keyof Actions]
  subjectId: string
  subjectName: string
  /** Never a secret. An edit gives `{field: {from, to}}`. */
  details?: JsonObject
}

/** Call in the transaction that makes the changes. */
export async function audit(tx: Tx, author: Author, at: Date, changes: Change[]): Promise<void> {
  const stamp = { at, authorId: author.userId, authorName: author.name, via: author.via }
  const entries = changes.map((change) => ({ ...change, ...stamp, id: newId(), details: change.details ?? {} }))
  await insertRows(tx, 'audit_entries', entries)
}
