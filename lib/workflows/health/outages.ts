import { earliest, later } from '@/lib/base/time'
import type { Outage, Tx } from '@/lib/db/client'
import { MISSED_AFTER_MS } from '@/lib/subjects/runs/life/missed'
import type { DueTimes } from './due-times'
import { lagOf, outageSince } from './status'

/** What a node saw of the time before its present pass. */
export interface LastPass {
  /** Null before its first pass. */
  endedAt: Date | null
  failed: boolean
}

/** When the outage that reaches to now began: with the last heartbeat, or with the oldest run that nobody looked at. */
export function outageStart(due: DueTimes, now: Date): Date | null {
  const lagMs = lagOf(due, now)
  const silentFrom = outageSince(due.latestHeartbeatAt, now) && due.latestHeartbeatAt
  return silentFrom ?? (lagMs > MISSED_AFTER_MS ? later(now, -lagMs) : null)
}

/** A process cannot tell a clock that jumped from a computer that slept, so both are `clock`. */
function causeOf({ endedAt, failed }: LastPass, stoppedCleanly: boolean, now: Date): Outage['cause'] {
  if (!endedAt) return stoppedCleanly ? 'stopped' : 'crashed'
  if (now.getTime() - endedAt.getTime() > MISSED_AFTER_MS) return 'clock'
  return failed ? 'database' : 'behind'
}

interface Sighting {
  startedAt: Date
  /** When the oldest waiting run that it made Studio miss was due. */
  firstMissedAt: Date | null
  lastPass: LastPass
}

/** Stores an outage that reaches to now. If it meets a stored one, as while Studio catches up, it prolongs that one. */
export async function recordOutage(tx: Tx, { startedAt, firstMissedAt, lastPass }: Sighting, now: Date): Promise<void> {
  const dueFrom = earliest(startedAt, firstMissedAt ?? startedAt)
  const prolonged = await tx.$executeRaw`
    UPDATE outages SET "endedAt" = greatest("endedAt", ${now}), "dueFrom" = least("dueFrom", ${dueFrom})
    WHERE "startedAt" = (SELECT max("startedAt") FROM outages) AND "endedAt" > ${startedAt}`
  if (prolonged > 0) return
  const lastNode = await tx.node.findFirst({ orderBy: { heartbeatAt: 'desc' }, select: { stopped: true } })
  const cause = causeOf(lastPass, lastNode?.stopped ?? true, now)
  await tx.outage.createMany({ data: { startedAt, endedAt: now, dueFrom, cause }, skipDuplicates: true })
}
