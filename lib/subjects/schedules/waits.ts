import { groupBy } from 'es-toolkit'
import type { Schedule, Tx } from '@/lib/db/client'
import { mayWaitBehind } from '@/lib/subjects/runs/admission'
import { selectSiblings } from '@/lib/subjects/runs/admission-sql'
import type { Conditions, Forecastable, WaitAhead } from './forecast'
import { nextRunOf } from './upcoming'

interface Waiting extends Pick<Schedule, 'overlap'>, Pick<WaitAhead, 'until'> {
  scheduleId: string
}

/** The schedules whose previous run waits for a person. `conditions` tell which slot would come to wait behind it. */
export async function loadWaits(
  tx: Tx,
  schedules: Forecastable[],
  conditions: Conditions,
  now: Date,
): Promise<Map<string, WaitAhead>> {
  const waiting = await selectWaiting(
    tx,
    schedules.flatMap(({ id }) => id ?? []),
  )
  const queueing = waiting.filter(({ overlap }) => overlap === 'wait').map(({ scheduleId }) => scheduleId)
  const siblings = queueing.length > 0 ? await selectSiblings(tx, queueing, now) : []
  const ahead = groupBy(siblings, ({ scheduleId }) => scheduleId ?? '')
  return new Map(
    waiting.map(({ scheduleId, overlap, until }) => {
      const schedule =
        mayWaitBehind({ overlap }, ahead[scheduleId] ?? []) && schedules.find(({ id }) => id === scheduleId)
      return [scheduleId, { until, queuedSlot: schedule ? nextRunOf(schedule, conditions, now)?.slot : undefined }]
    }),
  )
}

/** If nobody answers, a wait lasts until the run's approval or its last request expires. */
function selectWaiting(tx: Tx, scheduleIds: string[]): Promise<Waiting[]> {
  return tx.$queryRaw`
    SELECT "scheduleId", (SELECT overlap FROM schedules WHERE id = "scheduleId") AS overlap, max(until) AS until
    FROM (
      SELECT "scheduleId", CASE WHEN reason = 'approval' THEN "checkAt"
        ELSE (SELECT max("expiresAt") FROM run_requests WHERE "runId" = runs.id AND state = 'open') END AS until
      FROM runs WHERE open AND "scheduleId" = ANY(${scheduleIds}::uuid[]) AND origin = 'schedule'
        AND state <> 'planned' AND reason IN ('awaiting', 'approval')) waits
    WHERE until IS NOT NULL GROUP BY "scheduleId"`
}
