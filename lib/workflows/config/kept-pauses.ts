import { chunk, pick } from 'es-toolkit'
import { type KeptPause, Prisma, type Schedule, type Tx } from '@/lib/db/client'
import { NOT_PAUSED } from '@/lib/subjects/schedules/change'
import type { Pause } from '@/lib/subjects/schedules/store'
import { fold } from './problems'

// A pause outlives its schedule's removal from a file, so that a file applied by mistake and put right resumes nothing.

const PAUSE_COLUMNS = [
  'pauseReason',
  'pausedAt',
  'pausedBy',
  'pauseNote',
  'pausedUntil',
  'pausedUntilZone',
  'withdrawnAt',
] as const
const ROWS_PER_STATEMENT = 500

type Named = Pick<Schedule, 'agentId' | 'name'>

export function keptPauseOf(schedule: Schedule): KeptPause | undefined {
  const { agentId, name, pauseReason } = schedule
  // Whether a schedule waits for its agent is worked out anew.
  if (!pauseReason || pauseReason === 'awaiting_agent') return undefined
  return { ...pick(schedule, PAUSE_COLUMNS), pauseReason, agentId, name: fold(name) }
}

export async function keepPauses(tx: Tx, removed: Schedule[]): Promise<void> {
  const rows = removed.flatMap((schedule) => keptPauseOf(schedule) ?? [])
  for (const data of chunk(rows, ROWS_PER_STATEMENT)) await tx.keptPause.createMany({ data })
}

export function selectKeptPauses(tx: Tx, schedules: Named[]): Promise<KeptPause[]> {
  return tx.$queryRaw`SELECT * FROM kept_pauses WHERE ${belongingTo(schedules)}`
}

export async function dropKeptPauses(tx: Tx, schedules: Named[]): Promise<void> {
  await tx.$executeRaw`DELETE FROM kept_pauses WHERE ${belongingTo(schedules)}`
}

function belongingTo(schedules: Named[]): Prisma.Sql {
  const [agentIds, names] = [schedules.map(({ agentId }) => agentId), schedules.map(({ name }) => fold(name))]
  return Prisma.sql`("agentId", name) IN (SELECT * FROM unnest(${agentIds}::uuid[], ${names}::text[]))`
}

/**
 * Returns the pause, if any, for a schedule that is declared again. A timed pause may have ended meanwhile, but a
 * withdrawal still holds.
 */
export function remainingPause(kept: KeptPause, agentIsSchedulable: boolean, now: Date): Pause | undefined {
  const { pausedUntil, withdrawnAt } = kept
  if (!pausedUntil || pausedUntil > now) {
    // If the agent withdrew in the meantime, the end of a timed pause must not start the schedule.
    return { ...pick(kept, PAUSE_COLUMNS), withdrawnAt: withdrawnAt ?? (agentIsSchedulable ? null : now) }
  }
  if (!withdrawnAt) return undefined
  return { ...NOT_PAUSED, pauseReason: 'capability_withdrawn', pausedAt: withdrawnAt, withdrawnAt }
}
