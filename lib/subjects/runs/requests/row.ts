import { difference } from 'es-toolkit'
import { Prisma, type RunRequest, type Tx } from '@/lib/db/client'
import { selectRows } from '@/lib/db/rows'
import type { RequestAnswer } from '@/lib/protocol/requests'
import type { RunReason } from '../states'

/** A request without the two columns that can be large. */
export type RequestHead = Omit<RunRequest, 'content' | 'input' | 'problem'> & { problem: RunReason | 'restored' | null }

export type RequestRow = RequestHead & Pick<RunRequest, 'content' | 'input'>

export type RequestPatch = Partial<Omit<RequestRow, 'id'>>

export interface RequestChange {
  request: RequestHead
  patch: RequestPatch
}

const HEAD_COLUMNS = difference<keyof RequestRow>(Object.values(Prisma.RunRequestScalarFieldEnum), ['content', 'input'])

export function selectRequestHeads(tx: Tx, condition: Prisma.Sql): Promise<RequestHead[]> {
  return selectRows<RequestRow>(tx, 'run_requests', HEAD_COLUMNS, condition)
}

export function selectRequests(tx: Tx, condition: Prisma.Sql): Promise<RequestRow[]> {
  return selectRows<RequestRow>(tx, 'run_requests', '*', condition)
}

/** Null if the request is open or was withdrawn. */
export function answerOf({ key, content, state, input, note }: RequestRow): RequestAnswer | null {
  if (state === 'open' || state === 'withdrawn') return null
  return { request: { ...JSON.parse(content), key }, state, input: input === null ? null : JSON.parse(input), note }
}

/** How the job's latest request with this key was settled. Null if there is none, or it has no answer. */
export async function findAnswer(tx: Tx, runId: string, key: string): Promise<RequestAnswer | null> {
  const [row] = await selectRequests(tx, Prisma.sql`"runId" = ${runId}::uuid AND key = ${key} ORDER BY id DESC LIMIT 1`)
  return row ? answerOf(row) : null
}
