import { localTime } from '@/lib/cron/zone'
import type { Tx } from '@/lib/db/client'

/** The text that tells a built-in run when it is. It goes after the stable part of the prompt. */
export async function loadBriefing(tx: Tx, runId: string, now: Date): Promise<string> {
  const { scheduledFor, dueAt, schedule } = await tx.run.findUniqueOrThrow({
    where: { id: runId },
    select: { scheduledFor: true, dueAt: true, schedule: { select: { timezone: true } } },
  })
  const timezone = schedule?.timezone ?? 'UTC'
  const describe = (instant: Date): string => {
    const weekday = instant.toLocaleDateString('en', { weekday: 'long', timeZone: timezone })
    return `${weekday} ${localTime(instant, timezone).replace('T', ' ')} (${timezone})`
  }
  return `This run is for ${describe(scheduledFor ?? dueAt)}.\nThe present time is ${describe(now)}.`
}
