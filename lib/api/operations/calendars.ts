import { z } from 'zod'
import { byIdSchema, pageOf, pageQuery } from '@/lib/base/schemas'
import {
  createCalendar,
  deleteCalendar,
  getCalendar,
  listCalendars,
  updateCalendar,
} from '@/lib/subjects/calendars/calendars'
import { getHolidays, listHolidayCountries, previewCalendarImport } from '@/lib/subjects/calendars/previews'
import {
  calendarSchema,
  countriesSchema,
  countryHolidaysSchema,
  createCalendarSchema,
  holidaysQuerySchema,
  importPreviewSchema,
  importQuerySchema,
  updateCalendarSchema,
} from '@/lib/subjects/calendars/schemas'
import { creation, operation } from '../operation'

export const calendarOperations = {
  listCalendars: operation({
    http: 'GET /api/calendars',
    summary: 'List calendars of days off',
    input: z.strictObject(pageQuery),
    output: pageOf(calendarSchema),
    run: listCalendars,
  }),
  createCalendar: creation({
    http: 'POST /api/calendars',
    summary: 'Create a calendar of days off',
    input: createCalendarSchema,
    output: calendarSchema,
    status: 201,
    create: createCalendar,
    replay: getCalendar,
  }),
  updateCalendar: operation({
    http: 'PATCH /api/calendars/{id}',
    summary: 'Rename a calendar or replace its days or its public holidays',
    input: updateCalendarSchema,
    output: calendarSchema,
    run: updateCalendar,
  }),
  deleteCalendar: operation({
    http: 'DELETE /api/calendars/{id}',
    summary: 'Delete a calendar that no schedule uses',
    input: byIdSchema,
    output: calendarSchema,
    run: deleteCalendar,
  }),
  previewCalendarImport: operation({
    http: 'POST /api/calendars/preview',
    summary: 'List the days in a text or a file, and store nothing',
    input: importQuerySchema,
    output: importPreviewSchema,
    run: previewCalendarImport,
  }),
  listHolidayCountries: operation({
    http: 'GET /api/holidays',
    summary: 'List the countries whose public holidays are known',
    input: z.strictObject({}),
    output: countriesSchema,
    run: listHolidayCountries,
  }),
  getHolidays: operation({
    http: 'GET /api/holidays/{country}',
    summary: 'Get a country’s regions, and its public holidays in one year',
    input: holidaysQuerySchema,
    output: countryHolidaysSchema,
    run: getHolidays,
  }),
}
