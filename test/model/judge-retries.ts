import { groupBy } from 'es-toolkit'
import { MINUTE, SECOND } from '@/lib/base/time'
import type { Run } from '@/lib/db/client'
import type { ScriptedAgent } from '../scripted-agent'
import type { TestStudio } from '../studio'

export const FAILING_AGENT = 'failing'

const RETRY = { times: 2, afterSeconds: 55 }
const WAIT_MS = RETRY.afterSeconds * SECOND
const GAP_MS = 3 * MINUTE

/**
 * Gives an agent whose jobs all fail at once a schedule that retries, and returns its judge: whatever crashed or froze,
 * each failure has exactly the retry that it is due, and each slot counts once.
 */
export async function retryFailures(t: TestStudio, agent: ScriptedAgent): Promise<() => Promise<string[]>> {
  agent.onStart = () => ({ status: 'failed' })
  const { id } = await t.addSchedule(agent, { cron: `1-59/${GAP_MS / MINUTE} * * * *`, retry: RETRY })

  return async () => {
    const { db } = t.studio
    const runs = await db.run.findMany({ where: { scheduleId: id }, orderBy: { tryNumber: 'asc' } })
    const slots = Object.values(groupBy(runs, (run) => slotOf(run)))
    const failedSlots = slots.filter((tries) => {
      const counting = tries.findLast(({ state }) => state !== 'skipped' && state !== 'cancelled')
      return counting?.state === 'failed'
    })
    const { failureStreak } = await db.schedule.findUniqueOrThrow({ where: { id } })
    return [
      ...(failureStreak === failedSlots.length ? [] : [`${failedSlots.length} failed slots count as ${failureStreak}`]),
      ...slots.flatMap((tries) =>
        tries.flatMap((run, index) =>
          [...judgeTry(run, tries[index + 1], agent, t.clock.now())].map(
            (breach) => `try ${run.tryNumber} due ${run.dueAt.toISOString()} ${run.state} ${run.reason}: ${breach}`,
          ),
        ),
      ),
    ]
  }
}

function slotOf({ scheduledFor, repeatedSlot }: Run): number {
  return Number(scheduledFor ?? repeatedSlot)
}

function* judgeTry(run: Run, next: Run | undefined, agent: ScriptedAgent, now: Date): Generator<string> {
  const nextSlot = slotOf(run) + GAP_MS
  const retryAt = Number(run.finishedAt) + WAIT_MS
  const isOwed = run.state === 'failed' && !run.stopReason && run.tryNumber <= RETRY.times && retryAt < nextSlot
  if (isOwed !== Boolean(next)) yield isOwed ? 'was not tried again' : 'was tried again'
  if (next && (next.retryOfId !== run.id || Number(next.dueAt) !== retryAt)) yield 'has the wrong retry'
  if (agent.starts.some(({ id, at }) => id === run.id && at < run.dueAt)) yield 'was sent early'
  if (run.tryNumber === 1) return
  if (Number(run.admittedAt) >= nextSlot) yield 'began after the next slot'
  if (run.open && Number(now) > nextSlot + MINUTE) yield 'is stuck'
}
