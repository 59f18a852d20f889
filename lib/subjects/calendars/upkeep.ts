import { isEqual, pickBy } from 'es-toolkit'
import { StudioError } from '@/lib/base/errors'
import { DAY, HOUR } from '@/lib/base/time'
import type { PeriodicTask } from '@/lib/context/periodic-task'
import type { Studio } from '@/lib/context/studio'
import type { Calendar } from '@/lib/db/client'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { checkHolidays, type HolidayDays, holidayEdition, holidaysAround } from './holidays'
import { runOutLimit } from './rules'
import { changeCalendar, lockWithUsers } from './store'
import { toDay } from './written-date'

const CALENDARS_PER_ROUND = 200

type Stale = Pick<Calendar, 'id' | 'workspaceId' | 'holidayCountry' | 'holidayRegion' | 'holidayEdition'>

/** Keeps public holidays ahead of the clock, and tells of listed days that run out. */
export const keepCalendars: PeriodicTask = {
  name: 'calendars',
  everyMs: HOUR,
  async run(studio, stopping): Promise<void> {
    await warnOfRunningOut(studio)
    const stale = await studio.db.calendar.findMany({
      where: { holidayEdition: { not: holidayEdition(studio.clock.now()) } },
      select: { id: true, workspaceId: true, holidayCountry: true, holidayRegion: true, holidayEdition: true },
      take: CALENDARS_PER_ROUND,
    })
    for (const calendar of stale) if (!stopping?.aborted) await renewHolidays(studio, calendar)
  },
}

/** Newer data changes only the days that have begun nowhere on Earth. Those before last year are dropped. */
export function renewedDays(stored: HolidayDays, fresh: HolidayDays, now: Date): HolidayDays {
  const [since, begun] = [`${now.getUTCFullYear() - 1}`, toDay(now.getTime() + DAY)]
  const past = pickBy(stored, (_, day) => day >= since && day <= begun)
  // After decades without a start, the stored days stop short of today.
  const storedThrough = Object.keys(stored).sort().at(-1) ?? ''
  return { ...past, ...pickBy(fresh, (_, day) => day > begun || day > storedThrough) } as HolidayDays
}

async function renewHolidays(studio: Studio, stale: Stale): Promise<void> {
  const { db, clock, log } = studio
  const { id, workspaceId, holidayCountry, holidayRegion } = stale
  const asked = { country: holidayCountry ?? '', region: holidayRegion }
  const place = await checkHolidays(asked).catch((error: unknown) => {
    if (!(error instanceof StudioError)) throw error
    log.warn({ calendarId: id, ...asked }, 'The holiday data no longer has this place, so its stored days are kept')
  })
  const edition = holidayEdition(clock.now())
  const fresh = place && (await holidaysAround(place, clock.now()))
  await db.$transaction(async (tx) => {
    await lockWithUsers(tx, workspaceId, id)
    // A person or another node may have changed it meanwhile.
    const calendar = await tx.calendar.findFirst({ where: stale })
    if (!calendar) return
    const [stored, now] = [calendar.holidayDays as HolidayDays, clock.now()]
    const holidayDays = fresh ? renewedDays(stored, fresh, now) : stored
    if (isEqual(holidayDays, stored)) await tx.calendar.update({ where: { id }, data: { holidayEdition: edition } })
    else await changeCalendar(studio, tx, calendar, { holidayDays, holidayEdition: edition }, now)
  })
  studio.wake()
}

/** Tells once for each last day, and only of a calendar that a schedule will still follow after that day. */
async function warnOfRunningOut({ db, clock }: Studio): Promise<void> {
  const now = clock.now()
  await db.$transaction(async (tx) => {
    const ending = await tx.$queryRaw<{ calendarId: string; workspaceId: string; reason: string }[]>`
      UPDATE calendars SET "warnedLastDay" = days[cardinality(days)] WHERE id = ANY (ARRAY(
        SELECT id FROM calendars AS calendar, LATERAL (SELECT days[cardinality(days)] AS day) AS last
        WHERE "holidayCountry" IS NULL AND last.day <= ${runOutLimit(now)} AND last.day IS DISTINCT FROM "warnedLastDay"
          AND EXISTS (
            SELECT FROM schedules WHERE "workspaceId" = calendar."workspaceId" AND calendar.id = ANY ("calendarIds")
              AND "deletedAt" IS NULL AND state <> 'ended'
              AND ("endsAt" IS NULL OR to_char("endsAt" AT TIME ZONE 'UTC', 'YYYY-MM-DD') > last.day))
        LIMIT ${CALENDARS_PER_ROUND} FOR NO KEY UPDATE OF calendar SKIP LOCKED))
      RETURNING id AS "calendarId", "workspaceId", "warnedLastDay" AS reason`
    await raiseAlerts(
      tx,
      now,
      ending.map((event) => ({ ...event, kind: 'calendar_ending' })),
    )
  })
}
