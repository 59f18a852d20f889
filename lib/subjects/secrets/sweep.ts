import { DAY, HOUR, later } from '@/lib/base/time'
import type { PeriodicTask } from '@/lib/context/periodic-task'

/** An agent may report on a job long after Studio has given up on it. */
const RETIRED_KEPT_MS = 30 * DAY
const SWEEP_BATCH = 1000

/** Erases the values that were replaced or deleted long ago, once no run that may have been sent one is open. */
export const sweepRetiredSecrets: PeriodicTask = {
  name: 'sweep-retired-secrets',
  everyMs: HOUR,
  async run({ db, clock }) {
    await db.$executeRaw`
      WITH unfinished AS MATERIALIZED (SELECT "missionId", min("dueAt") AS since FROM runs WHERE open GROUP BY 1)
      DELETE FROM mission_secrets WHERE id = ANY(ARRAY(
        SELECT id FROM mission_secrets secret WHERE "retiredAt" < ${later(clock.now(), -RETIRED_KEPT_MS)}
          AND NOT EXISTS (SELECT FROM unfinished WHERE "missionId" = secret."missionId" AND since <= secret."retiredAt")
        LIMIT ${SWEEP_BATCH}))`
  },
}
