import { groupBy, pick, sortBy } from 'es-toolkit'
import { Prisma, type Schedule, type Tx } from '@/lib/db/client'
import { anyOf, patchRows, selectRows } from '@/lib/db/rows'
import { type AlertEvent, raiseAlerts } from '@/lib/subjects/alerts/raise'
import type { StartRow } from '@/lib/subjects/runs/row'
import { isFailure } from '@/lib/subjects/runs/states'
import { alertOf } from './notices'
import { afterOutcome, isTrouble, type Outcome, type TrackRecord } from './track-record'

export type EndedRun = Outcome & Pick<StartRow, 'id' | 'scheduleId' | 'dueAt' | 'origin' | 'scheduledFor'>

const RECORD_COLUMNS = ['id', 'failureStreak', 'failingSince', 'setbackState', 'setbackReason'] as const
const COLUMNS = [...RECORD_COLUMNS, 'workspaceId', 'agentId', 'missionId', 'pauseAfterFailures'] as const

type Tracked = Pick<Schedule, (typeof COLUMNS)[number]>

/**
 * Keeps each schedule's record of how its scheduled runs end, and alerts its owners. Returns the ids of the schedules
 * that have just reached their limit of failures.
 */
export async function noteOutcomes(tx: Tx, outcomes: EndedRun[], now: Date): Promise<string[]> {
  if (outcomes.length === 0) return []
  const bySchedule = groupBy(outcomes, ({ scheduleId }) => scheduleId ?? '')
  const troubled = outcomes.filter(isTrouble).flatMap(({ scheduleId }) => scheduleId ?? [])
  // Another success changes nothing in a schedule that has had no trouble, so such rows are not read.
  const schedules = await selectRows<Tracked>(
    tx,
    'schedules',
    COLUMNS,
    Prisma.sql`${anyOf('id', Object.keys(bySchedule))} AND "deletedAt" IS NULL
      AND ("failingSince" IS NOT NULL OR "setbackState" IS NOT NULL OR ${anyOf('id', troubled)})`,
  )

  const events: AlertEvent[] = []
  const noted = schedules.map((schedule) => {
    let record: TrackRecord = schedule
    for (const outcome of sortBy(bySchedule[schedule.id] ?? [], ['dueAt'])) {
      const { after, alert } = afterOutcome(record, outcome, now)
      if (alert) events.push({ ...alertOf(schedule, alert, outcome.reason), runId: outcome.id })
      record = { ...record, ...after }
    }
    return { ...schedule, ...record }
  })
  await patchRows(
    tx,
    'schedules',
    noted.map((schedule) => pick(schedule, RECORD_COLUMNS)),
  )
  await raiseAlerts(tx, now, events)
  const failedJustNow = ({ id }: Tracked): boolean => bySchedule[id]?.some(({ state }) => isFailure(state)) ?? false
  return noted
    .filter(hasFailedTooOften)
    .filter(failedJustNow)
    .map(({ id }) => id)
}

function hasFailedTooOften({ failureStreak, pauseAfterFailures }: Tracked): boolean {
  return pauseAfterFailures !== null && failureStreak >= pauseAfterFailures
}
