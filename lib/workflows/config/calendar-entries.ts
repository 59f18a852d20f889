import { createHash } from 'node:crypto'
import { attempt } from 'es-toolkit'
import { z } from 'zod'
import { StudioError } from '@/lib/base/errors'
import { type JsonObject, nameSchema } from '@/lib/base/schemas'
import { daysToLines, namedDays } from '@/lib/subjects/calendars/days-text'
import { checkHolidays } from '@/lib/subjects/calendars/holidays'
import { type ListedDays, readDays } from '@/lib/subjects/calendars/read-days'
import { daysTextSchema, type Holidays, holidaysSchema } from '@/lib/subjects/calendars/schemas'
import type { CalendarFields } from '@/lib/subjects/calendars/view'
import { unescapeReferences } from './literal'
import { type Fault, fault, fold, type Path, quoted } from './problems'

const MAX_CALENDARS = 100

export const calendarEntriesSchema = z
  .array(
    z.strictObject({
      name: nameSchema,
      holidays: holidaysSchema.nullish().describe('Whose public holidays are days off, in every year'),
      days: daysTextSchema.nullish(),
    }),
  )
  .max(MAX_CALENDARS)
  .nullish()
  .describe('Calendars of days off, created or changed by name. A file never removes one')

export interface DeclaredCalendar extends ListedDays {
  path: Path
  name: string
  holidays: Holidays | null
  /** Tells a start whether the entry has changed since the last one. */
  hash: string
}

export function declareCalendars(
  written: z.output<typeof calendarEntriesSchema>,
  now: Date,
): { calendars: DeclaredCalendar[]; faults: Fault[] } {
  const calendars: DeclaredCalendar[] = []
  const faults: Fault[] = []
  for (const [index, entry] of unescapeReferences(written ?? []).entries()) {
    const { name, holidays = null } = entry
    const path = ['calendars', index]
    const text = entry.days ?? []
    if (calendars.some((other) => fold(other.name) === fold(name))) {
      faults.push(fault([...path, 'name'], 'calendars.file.twice', { name: quoted(name) }))
    }
    if (text.length === 0 && !holidays) faults.push(fault(path, 'calendars.read.nothing'))
    const [error, listed] = attempt(() => (text.length > 0 ? readDays(text, now) : { days: [], dayNames: {} }))
    if (!listed) faults.push(faultOf(error, [...path, 'days']))
    else calendars.push({ path, name, holidays, ...listed, hash: hashOf([name, holidays, listed]) })
  }
  return { calendars, faults }
}

/** The countries and regions that the holiday data does not have. */
export async function unknownPlaceFaults(calendars: DeclaredCalendar[]): Promise<Fault[]> {
  const faults: Fault[] = []
  for (const { path, holidays } of calendars) {
    if (holidays) await checkHolidays(holidays).catch((error: unknown) => faults.push(placeFaultOf(error, path)))
  }
  return faults
}

export function placeFaultOf(error: unknown, path: Path): Fault {
  const field = error instanceof StudioError ? error.details.field : undefined
  return faultOf(error, [...path, ...(field?.split('.') ?? [])])
}

/** Places a refusal in the file. Any other error is thrown again. */
function faultOf(error: unknown, path: Path): Fault {
  if (!(error instanceof StudioError)) throw error
  return fault(path, error.key, error.details.values)
}

/** A calendar in the file's own words, without its name. */
export function calendarFields({ holidays, ...listed }: Omit<CalendarFields, 'name'>): JsonObject {
  return { ...(holidays && { holidays }), ...(listed.days.length > 0 && { days: daysToLines(namedDays(listed)) }) }
}

function hashOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64url')
}
