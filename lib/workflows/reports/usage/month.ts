import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { forecastMonth, type Month, utcMonthOf } from '@/lib/base/month'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { seesEverything } from '@/lib/subjects/access/missions'
import { findSchedule } from '@/lib/subjects/schedules/find'
import { selectCapMonths } from '@/lib/subjects/workspace/cap-sql'
import { leftOfCap } from '@/lib/subjects/workspace/caps'
import { viewFigures } from './figures'
import type { MonthSpending, monthQuerySchema, SpendingList, spendingQuerySchema } from './schemas'
import { selectStepSums, selectSubjectSums } from './sql'
import { scopeOf } from './usage'

type MonthQuery = z.output<typeof monthQuerySchema>

function boundsOf({ from, to }: Month): number[] {
  return [from.getTime(), to.getTime()]
}

/** Of a schedule, of a mission, or of all that the actor sees. */
export async function getMonthSpending(studio: Studio, actor: Actor, query: MonthQuery): Promise<MonthSpending> {
  const { db, clock } = studio
  const { missionId, scheduleId } = query
  const now = clock.now()
  const month = utcMonthOf(now)
  const scope = await scopeOf(studio, actor, scheduleId ? 'schedule' : 'mission', missionId)
  const subjectIds = scheduleId ? [(await findSchedule(db, actor, scheduleId)).id] : undefined
  const sums = await selectStepSums(db, { ...scope, subjectIds }, [
    utcMonthOf(now, -1).from.getTime(),
    ...boundsOf(month),
  ])
  const figures = viewFigures(sums.find(({ step }) => step === 1))
  return {
    asOf: now.toISOString(),
    ...figures,
    forecast: figures.cost && forecastMonth(figures.cost, now),
    ...(await capOf(db, actor, query, now)),
    lastMonth: viewFigures(sums.find(({ step }) => step === 0)),
  }
}

/** A cap is given only beside all of the spending that counts against it. */
async function capOf(
  db: Tx,
  actor: Actor,
  { missionId, scheduleId }: MonthQuery,
  now: Date,
): Promise<Pick<MonthSpending, 'cap' | 'left'>> {
  const isWhole = !scheduleId && (missionId || seesEverything(actor))
  const [month] = isWhole ? await selectCapMonths(db, [missionId ?? actor.workspaceId], now) : []
  return month ? { cap: month.cap.toNumber(), left: leftOfCap(month) } : { cap: null, left: null }
}

/** For the rows of a list. An id that the actor may not see has spent nothing, like an unknown one. */
export async function listSpending(
  studio: Studio,
  actor: Actor,
  { by, ids }: z.output<typeof spendingQuerySchema>,
): Promise<SpendingList> {
  const { db, clock } = studio
  const scope = { ...(await scopeOf(studio, actor, by)), subjectIds: ids }
  const sums = await selectSubjectSums(db, scope, boundsOf(utcMonthOf(clock.now())), { limit: ids.length })
  return { items: ids.map((id) => ({ id, ...viewFigures(sums.find(({ subjectId }) => subjectId === id)) })) }
}
