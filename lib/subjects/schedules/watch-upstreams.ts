import { SECOND } from '@/lib/base/time'
import type { PeriodicTask } from '@/lib/context/periodic-task'
import { Prisma, type Schedule, type Tx } from '@/lib/db/client'
import { anyOf, patchRows } from '@/lib/db/rows'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { SHORT_STEP_MS, waitForGap } from '@/lib/subjects/runs/gap'
import { alertOf } from './notices'
import { MAY_READ_UPSTREAM } from './upstream-sql'

const BATCH = 250

type Changed = Pick<Schedule, 'id' | 'workspaceId' | 'agentId' | 'missionId' | 'upstreamProblem'>

/**
 * Flags the active schedules that get no more runs from the one that they follow, alerts their owners once, and clears
 * the flag when runs can come again. The causes are many, and lie under other agents' locks or under none, so they are
 * looked for here instead of where each arises.
 */
export const watchUpstreams: PeriodicTask = {
  name: 'watch-upstreams',
  everyMs: 15 * SECOND,
  async run({ db, clock }, stopping) {
    // Each round also passes a problem one step down a chain.
    while (!stopping?.aborted) {
      const found = await selectChanged(db, Prisma.sql`true`)
      if (found.length === 0) return
      await waitForGap({ db, clock }, SHORT_STEP_MS, stopping)
      await db.$transaction(async (tx) => {
        await lockAgents(
          tx,
          found.map(({ agentId }) => agentId),
        )
        const changed = await selectChanged(
          tx,
          anyOf(
            'id',
            found.map(({ id }) => id),
          ),
        )
        await patchRows(
          tx,
          'schedules',
          changed.map(({ id, upstreamProblem }) => ({ id, upstreamProblem })),
        )
        const stopped = changed.filter(({ upstreamProblem }) => upstreamProblem)
        await raiseAlerts(
          tx,
          clock.now(),
          stopped.map((each) => alertOf(each, 'upstream_stopped', each.upstreamProblem)),
        )
      })
    }
  },
}

/** The followers whose problem is not the stored one. A schedule that has ended counts once its last run has. */
function selectChanged(tx: Tx, among: Prisma.Sql): Promise<Changed[]> {
  return tx.$queryRaw`
    SELECT id, "workspaceId", "agentId", "missionId", problem AS "upstreamProblem" FROM (
      SELECT s.id, s."workspaceId", s."agentId", s."missionId", s."upstreamProblem", CASE
        WHEN s.state <> 'active' THEN NULL
        WHEN u."deletedAt" IS NOT NULL THEN 'upstream_deleted'
        WHEN NOT ${MAY_READ_UPSTREAM} THEN 'upstream_hidden'
        WHEN u.state = 'paused' THEN 'upstream_paused'
        WHEN u.state = 'active' AND u."upstreamProblem" IS NULL THEN NULL
        WHEN EXISTS (SELECT FROM upstream_endings WHERE "scheduleId" = u.id)
          OR EXISTS (SELECT FROM runs WHERE open AND "scheduleId" = u.id AND origin = 'schedule') THEN NULL
        WHEN u.state = 'ended' THEN 'upstream_ended'
        ELSE 'upstream_waiting' END AS problem
      FROM schedules s JOIN schedules u ON u.id = s.after WHERE s."deletedAt" IS NULL) followers
    WHERE ${among} AND problem IS DISTINCT FROM "upstreamProblem" LIMIT ${BATCH}`
}
