import type { TestStudio } from '../studio'
import type { ModelSchedule } from './world'

export const FOLLOWING_AGENT = 'follower'

/**
 * Has a schedule follow this one, and returns its judge: whatever crashed, each end of a scheduled run has exactly one
 * run after it. The follower's agent is disabled, so its runs end at once and cost the scenario no jobs.
 */
export async function follow(t: TestStudio, { id: after }: ModelSchedule): Promise<() => Promise<string[]>> {
  const { db } = t.studio
  const agent = await t.addAgent(FOLLOWING_AGENT)
  const follower = await t.addSchedule(agent, { cron: null, after })
  await db.agent.update({ where: { id: agent.id }, data: { enabled: false } })

  return async () => {
    const { db } = t.studio
    const ended = await db.run.findMany({ where: { scheduleId: after, origin: 'schedule', finishedAt: { not: null } } })
    const runs = await db.run.findMany({ where: { scheduleId: follower.id } })
    const waiting = await db.upstreamEnding.findMany()
    return ended.flatMap(({ id, state }) => {
      const reasons = [
        ...runs.filter(({ upstreamRunId }) => upstreamRunId === id),
        ...waiting.filter(({ runId }) => runId === id),
      ].map(({ reason }) => reason)
      const starts = reasons.filter((reason) => !reason?.startsWith('upstream_'))
      const isRight =
        state === 'succeeded' ? starts.length === 1 : reasons.length > 0 && starts.every((each) => each === 'frozen')
      return isRight ? [] : `the run ${id} ended as ${state}, and was followed by [${reasons}]`
    })
  }
}
