import type { Studio } from '@/lib/context/studio'
import type { AlertWebhook, Tx } from '@/lib/db/client'
import type { Outcome, Problem } from './outcome'

/** The columns that an attempt changes in an alert's message or in a result's delivery. */
export type AttemptRecord = Outcome & { attempts: number; attemptedAt: Date }

export interface Tried {
  problem: Problem
  webhook: AlertWebhook | null
  store(tx: Tx, record: AttemptRecord): Promise<void>
}

/** Makes one attempt at a stored message. It gives null if that message is no longer pending. */
export type Outbox = (studio: Studio, id: string) => Promise<Tried | null>
