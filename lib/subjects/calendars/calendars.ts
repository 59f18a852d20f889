import type { z } from 'zod'
import { type Actor, requireWriter } from '@/lib/base/actor'
import { mergeEdit } from '@/lib/base/edit'
import { invalid, StudioError } from '@/lib/base/errors'
import { afterName, BY_NAME, namePosition, namePositionSchema, type Page, readCursor, toPage } from '@/lib/base/paging'
import { enforce } from '@/lib/base/refusal'
import type { Commit } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import { readZone } from '@/lib/cron/read-zone'
import type { Calendar, Tx } from '@/lib/db/client'
import { lockMembers } from '@/lib/subjects/access/locks'
import { audit } from '@/lib/subjects/audit/record'
import { countSchedulesByCalendar } from '@/lib/subjects/schedules/calendar-sql'
import { type ListedDays, listDays, readDays } from './read-days'
import { whyNotDelete, whyNotEdit } from './rules'
import { type CalendarView, type createCalendarSchema, MAX_CALENDAR_DAYS, type updateCalendarSchema } from './schemas'
import { auditOf, changeCalendar, holidayColumns, lockWithUsers, placeCode, usersOf } from './store'
import { fieldsOf, viewCalendar } from './view'

export async function listCalendars(
  { db, clock }: Studio,
  actor: Actor,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<Page<CalendarView>> {
  const where = { workspaceId: actor.workspaceId, ...afterName(readCursor(cursor, namePositionSchema)) }
  const calendars = await db.calendar.findMany({ where, orderBy: BY_NAME, take: limit + 1 })
  const { items, nextCursor } = toPage(calendars, limit, namePosition)
  const counts = await countSchedulesByCalendar(db, actor.workspaceId)
  return { items: items.map((each) => viewCalendar(actor, each, clock.now(), counts.get(each.id))), nextCursor }
}

export async function getCalendar({ db, clock }: Studio, actor: Actor, { id }: { id: string }): Promise<CalendarView> {
  const calendar = await findCalendar(db, actor, id)
  return viewCalendar(actor, calendar, clock.now(), (await countSchedulesByCalendar(db, actor.workspaceId)).get(id))
}

export async function createCalendar(
  { clock }: Studio,
  actor: Actor,
  { name, holidays = null, days: text = [], dayNames, timezone }: z.output<typeof createCalendarSchema>,
  commit: Commit,
): Promise<CalendarView> {
  requireWriter(actor)
  const { workspaceId, userId: createdById } = actor
  const now = clock.now()
  const read = readGiven(text, now, timezone)
  requireDays(read.days, holidays?.country)
  const content = {
    ...listDays(read.days, { ...dayNames, ...read.dayNames }),
    ...(await holidayColumns(holidays, now)),
  }
  return commit(async (tx) => {
    await lockMembers(tx, workspaceId)
    await requireFreeName(tx, actor, name)
    const calendar = await tx.calendar.create({ data: { workspaceId, name, ...content, createdById, updatedAt: now } })
    await audit(tx, actor, now, [auditOf(calendar, 'created')])
    return viewCalendar(actor, calendar, now)
  })
}

export async function updateCalendar(
  studio: Studio,
  actor: Actor,
  { id, base, name, holidays, days: text, dayNames, timezone }: z.output<typeof updateCalendarSchema>,
): Promise<CalendarView> {
  const { db, clock } = studio
  enforce(whyNotEdit(actor, await findCalendar(db, actor, id)))
  const read = text === undefined ? undefined : readGiven(text, clock.now(), timezone)
  const columns = holidays === undefined ? undefined : await holidayColumns(holidays, clock.now())
  const view = await db.$transaction(async (tx) => {
    await lockMembers(tx, actor.workspaceId)
    await lockWithUsers(tx, actor.workspaceId, id)
    const before = await findCalendar(tx, actor, id)
    const stored = fieldsOf(before)
    const asked = {
      name,
      days: read?.days,
      dayNames: { ...(dayNames ?? base?.dayNames ?? stored.dayNames), ...read?.dayNames },
      holidays: columns && placeCode(columns.holidayCountry, columns.holidayRegion),
    }
    // A region means nothing without its country, so the two are merged as one value.
    const withCode = <Fields extends Partial<typeof stored>>({ holidays: place, ...rest }: Fields) => ({
      ...rest,
      holidays: place === undefined ? undefined : placeCode(place?.country, place?.region),
    })
    const edit = mergeEdit(asked, base && withCode(base), withCode(stored), { days: MAX_CALENDAR_DAYS })
    if (edit.name) await requireFreeName(tx, actor, edit.name, id)
    const listed = listDays(edit.days ?? stored.days, edit.dayNames ?? stored.dayNames)
    const now = clock.now()
    const data = { name: edit.name, ...listed, ...(edit.holidays !== undefined && columns), updatedAt: now }
    const calendar = await changeCalendar(studio, tx, before, data, now)
    requireDays(calendar.days, calendar.holidayCountry)
    await audit(tx, actor, now, [auditOf(calendar, 'edited')])
    return viewCalendar(actor, calendar, now, await tx.schedule.count({ where: usersOf(actor.workspaceId, id) }))
  })
  studio.wake()
  return view
}

export function deleteCalendar({ db, clock }: Studio, actor: Actor, { id }: { id: string }): Promise<CalendarView> {
  return db.$transaction(async (tx) => {
    const calendar = await findCalendar(tx, actor, id)
    // Deleting first waits for any schedule that is being given this calendar, so that the count sees it.
    await tx.calendar.deleteMany({ where: { id } })
    enforce(whyNotDelete(actor, calendar, (await countSchedulesByCalendar(tx, actor.workspaceId)).get(id) ?? 0))
    await audit(tx, actor, clock.now(), [auditOf(calendar, 'deleted')])
    return viewCalendar(actor, calendar, clock.now())
  })
}

/** Only an empty list stands for no days. An empty text may be an export that failed, and is refused. */
function readGiven(text: string | string[], now: Date, timezone?: string): ListedDays {
  if (Array.isArray(text) && text.length === 0) return { days: [], dayNames: {} }
  return readDays(text, now, timezone && readZone(timezone))
}

function requireDays(days: string[], country: string | null | undefined): void {
  if (days.length === 0 && !country) throw invalid('days', 'calendars.read.nothing')
}

async function findCalendar(tx: Tx, { workspaceId }: Actor, id: string): Promise<Calendar> {
  const calendar = await tx.calendar.findFirst({ where: { id, workspaceId } })
  if (!calendar) throw new StudioError('not_found', 'errors.noCalendar')
  return calendar
}

/** The members must be locked. */
async function requireFreeName(tx: Tx, { workspaceId }: Actor, name: string, exceptId?: string): Promise<void> {
  if (await tx.calendar.count({ where: { workspaceId, name, id: { not: exceptId } } })) {
    throw new StudioError('conflict', 'errors.calendarNameTaken', { field: 'name' })
  }
}
