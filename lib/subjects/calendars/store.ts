import { difference } from 'es-toolkit'
import type { Studio } from '@/lib/context/studio'
import type { Calendar, Prisma, Tx } from '@/lib/db/client'
import { lockAgents } from '@/lib/subjects/agents/lock'
import type { Change } from '@/lib/subjects/audit/record'
import { changeSchedules } from '@/lib/subjects/schedules/change'
import { loadDaysOff } from '@/lib/subjects/schedules/days-off'
import { moveSlotsAgain } from '@/lib/subjects/schedules/days-off-changed'
import { applyTimedChanges } from '@/lib/subjects/schedules/timed-change'
import { checkHolidays, type HolidayDays, holidayEdition, holidaysAround } from './holidays'
import type { Holidays } from './schemas'

export interface HolidayColumns extends Pick<Calendar, 'holidayCountry' | 'holidayRegion' | 'holidayEdition'> {
  holidayDays: HolidayDays
}

/** Checks a place and works out its holidays. That can take a second, so call it before the transaction. */
export async function holidayColumns(holidays: Holidays | null, now: Date): Promise<HolidayColumns> {
  const place = holidays && (await checkHolidays(holidays))
  return {
    holidayCountry: place?.country ?? null,
    holidayRegion: place?.region ?? null,
    holidayDays: place ? await holidaysAround(place, now) : {},
    holidayEdition: place && holidayEdition(now),
  }
}

export function usersOf(workspaceId: string, id: string): Prisma.ScheduleWhereInput {
  return { workspaceId, calendarIds: { has: id }, deletedAt: null }
}

/** Locks the agents whose schedules use the calendar, and keeps any other schedule from being given it. */
export async function lockWithUsers(tx: Tx, workspaceId: string, id: string): Promise<void> {
  async function selectAgentIds(): Promise<string[]> {
    const groups = await tx.schedule.groupBy({ by: ['agentId'], where: usersOf(workspaceId, id) })
    return groups.map(({ agentId }) => agentId)
  }
  // Agents come first, as in a schedule's edit. The second look finds a schedule that was given the calendar meanwhile.
  const agentIds = await selectAgentIds()
  await lockAgents(tx, agentIds)
  await tx.$executeRaw`SELECT FROM calendars WHERE id = ${id}::uuid AND "workspaceId" = ${workspaceId}::uuid FOR UPDATE`
  const newcomers = difference(await selectAgentIds(), agentIds)
  if (newcomers.length > 0) await lockAgents(tx, newcomers)
}

/** Slots that are due keep the old days, and those planned ahead are worked out again. Call `lockWithUsers` first. */
export async function changeCalendar(
  studio: Studio,
  tx: Tx,
  { workspaceId, id }: Pick<Calendar, 'workspaceId' | 'id'>,
  data: Prisma.CalendarUpdateInput,
  now: Date,
): Promise<Calendar> {
  const atStake = await tx.schedule.findMany({
    where: {
      ...usersOf(workspaceId, id),
      OR: [{ plannedSlotAt: { gt: now } }, { nextSlotAt: { lte: now } }, { pausedUntil: { lte: now } }],
    },
    omit: { input: true },
  })
  const changes = (await applyTimedChanges(studio, tx, atStake, now)).map((schedule) => ({ schedule, patch: {} }))
  await changeSchedules(studio, tx, changes, now)
  const before = await loadDaysOff(tx, [{ calendarIds: [id] }])
  const calendar = await tx.calendar.update({ where: { id }, data })
  await moveSlotsAgain(studio, tx, calendar, before, now)
  return calendar
}

export function auditOf(calendar: Calendar, verb: 'created' | 'edited' | 'deleted'): Change {
  const { workspaceId, id, name, days, holidayCountry, holidayRegion } = calendar
  const holidays = placeCode(holidayCountry, holidayRegion)
  const details = { days: days.length, ...(holidays && { holidays }) }
  return { workspaceId, action: `calendar.${verb}`, subjectId: id, subjectName: name, details }
}

/** A country and its region as one code, such as DE-BY. It is empty for no country. */
export function placeCode(country: string | null | undefined, region: string | null | undefined): string {
  return [country, region].filter(Boolean).join('-')
}
