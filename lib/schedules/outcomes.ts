import { groupBy, sortBy } from 'es-toolkit'
import type { AlertKind } from '@/lib/alerts/kinds'
import { type Happening, raiseAlerts } from '@/lib/alerts/raise'
import { Prisma, type Schedule, type Tx } from '@/lib/db/client'
import { anyOf, patchRows, selectRows } from '@/lib/db/sql/rows'
import type { StartRow } from '@/lib/runs/row'
import { isFailure, type RunReason } from '@/lib/runs/states'
import { alertOf } from './notices'
import { pauseByStudio } from './self-pause'

type Outcome = Pick<StartRow, 'id' | 'scheduleId' | 'state' | 'reason' | 'dueAt' | 'nextDueAt'>
type Standing = Pick<Schedule, 'failureStreak' | 'failingSince' | 'skipping'>

/** Skips that somebody asked for. */
const WANTED_SKIPS: (RunReason | null)[] = ['excluded', 'rejected', 'frozen']

export function isTrouble({ state, reason }: Pick<Outcome, 'state' | 'reason'>): boolean {
  return isFailure(state) || (state === 'skipped' && !WANTED_SKIPS.includes(reason))
}

/** Keeps each schedule's standing of how its scheduled runs end, tells its owners, and applies its failure policy. */
export async function noteOutcomes(tx: Tx, outcomes: Outcome[], now: Date): Promise<void> {
  if (outcomes.length === 0) return
  const bySchedule = groupBy(outcomes, ({ scheduleId }) => scheduleId ?? '')
  const troubled = outcomes.filter(isTrouble).flatMap(({ scheduleId }) => scheduleId ?? [])
  // Nearly always a sound schedule has had one more success, and nothing needs reading.
  const schedules = await selectRows<Schedule>(
    tx,
    'schedules',
    '*',
    Prisma.sql`${anyOf('id', Object.keys(bySchedule))} AND "deletedAt" IS NULL
      AND ("failureStreak" > 0 OR skipping IS NOT NULL OR ${anyOf('id', troubled)})`,
  )

  const happenings: Happening[] = []
  const noted = schedules.map((schedule) => {
    let standing: Standing = schedule
    for (const outcome of sortBy(bySchedule[schedule.id] ?? [], ['dueAt'])) {
      const { after, alert } = afterOutcome(standing, outcome, now)
      if (alert) happenings.push({ ...alertOf(schedule, alert, outcome.reason), runId: outcome.id })
      standing = { ...standing, ...after }
    }
    return { ...schedule, ...standing }
  })
  await patchRows(
    tx,
    'schedules',
    noted.map(({ id, failureStreak, failingSince, skipping }) => ({ id, failureStreak, failingSince, skipping })),
  )
  await raiseAlerts(tx, now, happenings)
  const failedJustNow = ({ id }: Schedule): boolean => bySchedule[id]?.some(({ state }) => isFailure(state)) ?? false
  await pauseByStudio(tx, noted.filter(hasFailedTooOften).filter(failedJustNow), 'failures', now)
}

function hasFailedTooOften({ state, failureStreak, pauseAfterFailures }: Schedule): boolean {
  return state === 'active' && pauseAfterFailures !== null && failureStreak >= pauseAfterFailures
}

function afterOutcome(
  standing: Standing,
  outcome: Outcome,
  now: Date,
): { after?: Partial<Standing>; alert?: AlertKind } {
  const failing = standing.failureStreak > 0
  if (isFailure(outcome.state)) {
    const after = { failureStreak: standing.failureStreak + 1, failingSince: standing.failingSince ?? now }
    return { after, alert: failing ? undefined : 'first_failure' }
  }
  if (isTrouble(outcome)) {
    return { after: { skipping: outcome.reason }, alert: standing.skipping ? undefined : 'slot_skipped' }
  }
  if (outcome.state !== 'succeeded') return {}
  // A job that always outlasts its interval would otherwise raise a new alert at every other slot.
  const inTime = outcome.nextDueAt === null || now < outcome.nextDueAt
  const after = { failureStreak: 0, failingSince: null, skipping: inTime ? null : standing.skipping }
  return { after, alert: failing ? 'recovered' : undefined }
}
