import type { z } from 'zod'
import { type Actor, requireWriter } from '@/lib/base/actor'
import { say } from '@/lib/base/phrase'
import type { Studio } from '@/lib/context/studio'
import { readZone } from '@/lib/cron/read-zone'
import { checkHolidays, holidaysIn, listCountries, listRegions } from './holidays'
import { readAllDays } from './read-days'
import type {
  countriesSchema,
  countryHolidaysSchema,
  holidaysQuerySchema,
  ImportPreview,
  importQuerySchema,
} from './schemas'
import { viewHolidays } from './view'

/** What a text holds. Nothing is stored. */
export async function previewCalendarImport(
  { clock }: Studio,
  actor: Actor,
  { days, timezone }: z.output<typeof importQuerySchema>,
): Promise<ImportPreview> {
  requireWriter(actor)
  return { items: readAllDays(days, clock.now(), timezone && readZone(timezone)) }
}

export async function listHolidayCountries(_: Studio, { locale }: Actor): Promise<z.output<typeof countriesSchema>> {
  return { items: await listCountries(locale) }
}

export async function getHolidays(
  { clock }: Studio,
  { locale }: Actor,
  { year = clock.now().getUTCFullYear(), ...asked }: z.output<typeof holidaysQuerySchema>,
): Promise<z.output<typeof countryHolidaysSchema>> {
  const place = await checkHolidays(asked)
  return {
    country: place.country,
    year,
    regions: await listRegions(place.country, locale),
    days: viewHolidays(await holidaysIn(place, year, year), locale),
    credit: say(locale, 'calendars.holidays.credit'),
  }
}
