import { z } from 'zod'
import { baseSchema } from '@/lib/base/edit'
import { idSchema, isoSchema, nameSchema } from '@/lib/base/schemas'

export const MAX_CALENDAR_DAYS = 10_000
export const MAX_DAY_NAME_LENGTH = 100

const MAX_CODE_LENGTH = 40

const countrySchema = z.string().trim().toUpperCase().max(MAX_CODE_LENGTH).describe('An ISO 3166 code, such as FR')
const regionSchema = z
  .union([z.string().trim().max(MAX_CODE_LENGTH), z.int().transform(String)])
  .describe('One of the codes of GET /api/holidays/{country}, such as BY')

export const holidaysSchema = z.strictObject({ country: countrySchema, region: regionSchema.nullish() })

export const daysTextSchema = z
  .union([z.string(), z.array(z.string())])
  .describe(
    'Dates such as 2027-12-25 # Christmas, ranges such as 2027-08-01..2027-08-15, or the text of a CSV or .ics file',
  )

const fileZoneSchema = z
  .string()
  .optional()
  .describe('The zone in which to read the times that an .ics file has in UTC')
const dayNamesSchema = z.record(z.iso.date(), z.string().max(2 * MAX_DAY_NAME_LENGTH))

export const createCalendarSchema = z.strictObject({
  name: nameSchema,
  holidays: holidaysSchema.nullish().describe('Whose public holidays are days off, in every year'),
  days: daysTextSchema.optional(),
  dayNames: dayNamesSchema
    .optional()
    .describe('Names by day, for those that `days` does not name. Without it, a day keeps the name that it has'),
  timezone: fileZoneSchema,
})

const placeOfHolidays = z.strictObject({ country: z.string(), region: z.string().optional() })

export const updateCalendarSchema = createCalendarSchema.partial().extend({
  id: idSchema,
  base: baseSchema(
    z.strictObject({
      name: nameSchema,
      holidays: placeOfHolidays.nullable(),
      days: z.array(z.iso.date()),
      dayNames: dayNamesSchema,
    }),
  ),
})

const namedDaySchema = z.object({ date: z.iso.date(), name: z.string() })

export const calendarSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  days: z.array(z.iso.date()).describe('The listed days, without the public holidays'),
  dayNames: dayNamesSchema,
  holidays: placeOfHolidays.nullable(),
  holidayDays: z.array(namedDaySchema).describe('The public holidays of this year and the next'),
  runsOut: z.boolean().describe('It has only listed days, and the last is past or at most 30 days away'),
  scheduleCount: z.int(),
  updatedAt: isoSchema,
  blocked: z.object({ edit: z.string().nullable(), delete: z.string().nullable() }),
})

export const importQuerySchema = z.strictObject({ days: daysTextSchema, timezone: fileZoneSchema })

export const importPreviewSchema = z.object({
  items: z.array(namedDaySchema.extend({ observance: z.boolean().describe('It is left out if the text is saved') })),
})

const placeSchema = z.object({ code: z.string(), name: z.string() })

export const countriesSchema = z.object({ items: z.array(placeSchema) })

export const holidaysQuerySchema = z.strictObject({
  country: countrySchema,
  region: regionSchema.optional(),
  year: z.coerce.number().int().min(1970).max(2075).optional().describe('Default: this year'),
})

export const countryHolidaysSchema = z.object({
  country: z.string(),
  year: z.int(),
  regions: z.array(placeSchema),
  days: z.array(namedDaySchema),
  credit: z.string().describe('The source of the data and its licence, to show with it'),
})

export type Holidays = z.output<typeof holidaysSchema>
export type Place = z.output<typeof placeSchema>
export type NamedDay = z.output<typeof namedDaySchema>
export type CalendarView = z.output<typeof calendarSchema>
export type ImportPreview = z.output<typeof importPreviewSchema>
