import { v7 as newId } from 'uuid'
import type { Actor } from '@/lib/base/actor'
import type { JsonObject } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { audit } from '@/lib/subjects/audit/record'
import type { ListedDays } from '@/lib/subjects/calendars/read-days'
import {
  auditOf,
  changeCalendar,
  type HolidayColumns,
  holidayColumns,
  lockWithUsers,
  placeCode,
} from '@/lib/subjects/calendars/store'
import { fieldsOf } from '@/lib/subjects/calendars/view'
import { moveSlotsAgain } from '@/lib/subjects/schedules/days-off-changed'
import { calendarFields, type DeclaredCalendar, placeFaultOf } from './calendar-entries'
import { differingFields } from './entries'
import type { Fault } from './problems'
import type { ChangeView } from './schemas'
import { finderOf } from './stored'

/** What applying one entry would do to its calendar. */
export interface CalendarPlan {
  id: string
  name: string
  isNew: boolean
  /** Empty if a start only has to note that it has seen the entry. */
  fields: ChangeView['fields']
  data: ListedDays & Partial<HolidayColumns> & { startFileHash?: string }
}

const WITHOUT_HOLIDAYS = { holidayDays: true } as const

/** A start applies only the entries that have changed since the last one, so it undoes no edit in the dashboard. */
export async function planCalendars(
  tx: Tx,
  { workspaceId, via }: Actor,
  entries: DeclaredCalendar[],
  now: Date,
): Promise<{ plans: CalendarPlan[]; faults: Fault[] }> {
  const plans: CalendarPlan[] = []
  const faults: Fault[] = []
  if (entries.length === 0) return { plans, faults }
  const find = finderOf(await listNames(tx, workspaceId))
  for (const { path, name, holidays, days, dayNames, hash } of entries) {
    const id = find(name)?.id
    const stored = id ? await tx.calendar.findUnique({ where: { id }, omit: WITHOUT_HOLIDAYS }) : null
    if (via === 'host' && stored?.startFileHash === hash) continue
    const isSamePlace =
      placeCode(holidays?.country, holidays?.region) === placeCode(stored?.holidayCountry, stored?.holidayRegion)
    try {
      const columns = isSamePlace ? undefined : await holidayColumns(holidays, now)
      const data = { days, dayNames, ...columns, ...(via === 'host' && { startFileHash: hash }) }
      const after = fieldsOf({ name, holidayCountry: null, holidayRegion: null, ...stored, ...data })
      const fields = differingFields(stored ? calendarFields(fieldsOf(stored)) : {}, calendarFields(after))
      if (fields.length === 0 && via !== 'host') continue
      plans.push({ id: stored?.id ?? newId(), name: after.name, isNew: !stored, fields, data })
    } catch (error) {
      faults.push(placeFaultOf(error, path))
    }
  }
  return { plans, faults }
}

export function calendarChanges(plans: CalendarPlan[]): Omit<ChangeView, 'note'>[] {
  return plans
    .filter(({ fields }) => fields.length > 0)
    .map(({ name, isNew, fields }) => ({
      action: isNew ? 'add' : 'change',
      kind: 'calendar',
      name,
      fields,
    }))
}

/** The members must be locked. Call it after the file's schedules are stored, since it reads them afresh. */
export async function storeCalendars(studio: Studio, tx: Tx, actor: Actor, plans: CalendarPlan[]): Promise<void> {
  const { workspaceId, userId: createdById } = actor
  const now = studio.clock.now()
  for (const { id, name, isNew, fields, data } of plans) {
    if (isNew) {
      const calendar = await tx.calendar.create({
        data: { id, workspaceId, name, createdById, ...data, updatedAt: now },
      })
      // The file's schedules were stored while it had no days.
      await moveSlotsAgain(studio, tx, calendar, new Map(), now)
      await audit(tx, actor, now, [auditOf(calendar, 'created')])
    } else if (fields.length > 0) {
      await lockWithUsers(tx, workspaceId, id)
      const calendar = await changeCalendar(studio, tx, { workspaceId, id }, { ...data, updatedAt: now }, now)
      await audit(tx, actor, now, [auditOf(calendar, 'edited')])
    } else await tx.calendar.updateMany({ where: { id }, data: { startFileHash: data.startFileHash } })
  }
}

/** The agents whose schedules follow a calendar that changes. */
export async function agentsFollowing(tx: Tx, workspaceId: string, plans: CalendarPlan[]): Promise<string[]> {
  const ids = plans.flatMap(({ id, isNew, fields }) => (!isNew && fields.length > 0 ? id : []))
  if (ids.length === 0) return []
  const where = { workspaceId, calendarIds: { hasSome: ids }, deletedAt: null }
  return (await tx.schedule.groupBy({ by: ['agentId'], where })).map(({ agentId }) => agentId)
}

/** The `calendars` of an export, or undefined if there are none. */
export async function exportCalendars(db: Tx, workspaceId: string): Promise<JsonObject[] | undefined> {
  const entries: JsonObject[] = []
  // One at a time, since each may hold thousands of days.
  for (const { id } of await listNames(db, workspaceId)) {
    const calendar = await db.calendar.findUnique({ where: { id }, omit: WITHOUT_HOLIDAYS })
    if (calendar) entries.push({ name: calendar.name, ...calendarFields(fieldsOf(calendar)) })
  }
  return entries.length > 0 ? entries : undefined
}

function listNames(tx: Tx, workspaceId: string): Promise<{ id: string; name: string }[]> {
  return tx.calendar.findMany({ where: { workspaceId }, select: { id: true, name: true }, orderBy: { id: 'asc' } })
}
