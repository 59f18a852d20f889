import { chunk, groupBy, isEqual, pick } from 'es-toolkit'
import type { Studio } from '@/lib/context/studio'
import type { Calendar, Prisma, Tx } from '@/lib/db/client'
import { patchRows } from '@/lib/db/rows'
import { storedSlots } from './change'
import { type DaysOff, loadDaysOff } from './days-off'
import { createPinner, type Pinner } from './pinner'
import type { ScheduleRow } from './row'
import { applyTimedChanges } from './timed-change'

const DEPENDS_ON_DAYS_OFF = { OR: [{ onDayOff: { not: 'skip' as const } }, { cron: { contains: 'WD' } }] }
/** The latest periods whose slots are kept in place. Older ones are explained by the calendar as it now is. */
const MAX_PERIODS = 50_000
const PERIODS_AT_ONCE = 200

/**
 * Moves the coming slots that depend on a calendar, and keeps the past ones in place. Call it once the calendar has
 * changed, with the agents locked and the slots that were due planned. `before` holds the days that it had.
 */
export async function moveSlotsAgain(
  studio: Studio,
  tx: Tx,
  { workspaceId, id }: Pick<Calendar, 'workspaceId' | 'id'>,
  before: DaysOff,
  now: Date,
): Promise<void> {
  const uses = { ...DEPENDS_ON_DAYS_OFF, calendarIds: { has: id } }
  const stored = await tx.schedule.findMany({ where: { ...uses, workspaceId, deletedAt: null }, omit: { input: true } })
  const periods = await selectPeriods(tx, { ...uses, schedule: { workspaceId } })
  const daysOff = await loadDaysOff(tx, [...stored, ...periods])
  const pin = createPinner(new Map([...daysOff, [id, before.get(id) ?? new Map()]]), daysOff, now)
  await pinPeriods(tx, periods, pin)

  const pinned = stored.map((schedule): ScheduleRow => ({ ...schedule, pinnedDays: pin(schedule, schedule.createdAt) }))
  const patches = (await applyTimedChanges(studio, tx, pinned, now)).map((schedule) => ({
    ...pick(schedule, ['id', 'pinnedDays']),
    ...storedSlots(schedule, daysOff, now),
  }))
  await patchRows(tx, 'schedules', patches)
}

type Period = Prisma.SchedulePeriodGetPayload<{ include: { schedule: { select: { createdAt: true } } } }>

function selectPeriods(tx: Tx, where: Prisma.SchedulePeriodWhereInput): Promise<Period[]> {
  const include = { schedule: { select: { createdAt: true } } } as const
  return tx.schedulePeriod.findMany({ where, include, orderBy: { since: 'desc' }, take: MAX_PERIODS })
}

/** Explanations and the timeline read the past from these. */
async function pinPeriods(tx: Tx, periods: Period[], pin: Pinner): Promise<void> {
  const changed = periods.flatMap((period) => {
    const pinnedDays = pin(period, period.schedule.createdAt)
    return isEqual(pinnedDays, period.pinnedDays) ? [] : { pinnedDays, key: pick(period, ['scheduleId', 'number']) }
  })
  for (const alike of Object.values(groupBy(changed, ({ pinnedDays }) => pinnedDays.join()))) {
    for (const some of chunk(alike, PERIODS_AT_ONCE)) {
      const where = { OR: some.map(({ key }) => key) }
      await tx.schedulePeriod.updateMany({ where, data: { pinnedDays: some[0]?.pinnedDays } })
    }
  }
}
