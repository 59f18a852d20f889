import { setImmediate as breathe } from 'node:timers/promises'
import type Library from 'date-holidays'
import { once, range } from 'es-toolkit'
import { LRUCache } from 'lru-cache'
import { invalid } from '@/lib/base/errors'
import { LOCALES, type Locale } from '@/lib/base/locale'
import { DAY, HOUR } from '@/lib/base/time'
import { joinTranslations } from '@/lib/base/translated'
import { dependencies } from '@/package.json'
import type { Holidays, Place } from './schemas'
import { toDay } from './written-date'

const YEARS_AHEAD = 20
const WORKING_HOURS = { from: 9 * HOUR, to: 17 * HOUR }
const MAX_LISTED_REGIONS = 60

/** Each holiday's name in every language, by day. */
export type HolidayDays = Record<string, string>

/** It holds the rules of 200 countries, so only those who ask for holidays pay for loading it. */
const loadLibrary = once(async (): Promise<typeof Library> => (await import('date-holidays')).default)

/** A year of a lunar calendar takes tens of milliseconds. */
const years = new LRUCache<string, HolidayDays>({ max: 500 })

/** Changes when stored holidays must be worked out again: each year, and with each version of the data. */
export function holidayEdition(now: Date): string {
  return `${dependencies['date-holidays']} ${now.getUTCFullYear()}`
}

export async function listCountries(locale: Locale): Promise<Place[]> {
  const own = new (await loadLibrary())().getCountries(locale)
  const names = new Intl.DisplayNames(locale, { type: 'region', fallback: 'none' })
  const countries = Object.entries(own).map(([code, name]) => ({ code, name: names.of(code) ?? name }))
  return byName(countries, locale)
}

/** A country's states, and the parts of a state that have holidays of their own, such as BY-A for Augsburg. */
export async function listRegions(country: string, locale: Locale): Promise<Place[]> {
  const library = new (await loadLibrary())()
  if (!Object.hasOwn(library.getCountries(), country)) {
    throw invalid('holidays.country', 'calendars.holidays.unknownCountry', { country })
  }
  const regions = Object.entries(library.getStates(country, locale) ?? {}).flatMap(([state, name]) => [
    { code: state, name },
    ...Object.entries(library.getRegions(country, state, locale) ?? {}).map(([part, partName]) => ({
      code: `${state}-${part}`,
      name: `${name}, ${partName}`,
    })),
  ])
  return byName(regions, locale)
}

/** The place with its region's own code. The library would take an unknown region for the whole country. */
export async function checkHolidays({ country, region }: Holidays): Promise<Holidays> {
  const codes = (await listRegions(country, 'en')).map(({ code }) => code)
  if (!region) return { country }
  // ISO 3166-2 puts the country before the region.
  const code = codes.find((known) =>
    [known, `${country}-${known}`].some((form) => form.toUpperCase() === region.toUpperCase()),
  )
  if (code) return { country, region: code }
  const values = { country, region, count: codes.length, known: codes.sort().slice(0, MAX_LISTED_REGIONS).join(', ') }
  throw invalid('holidays.region', 'calendars.holidays.unknownRegion', values)
}

/** The holidays to store, from last year on. */
export function holidaysAround(place: Holidays, now: Date): Promise<HolidayDays> {
  return holidaysIn(place, now.getUTCFullYear() - 1, now.getUTCFullYear() + YEARS_AHEAD)
}

/** The public holidays of a checked place, in these years and those between. */
export async function holidaysIn(place: Holidays, firstYear: number, lastYear: number): Promise<HolidayDays> {
  const Library = await loadLibrary()
  const days: HolidayDays = {}
  // A holiday of several days may begin in the year before.
  for (const year of range(firstYear - 1, lastYear + 1)) {
    const key = `${place.country} ${place.region} ${year}`
    const own = years.get(key) ?? workOutYear(Library, place, year)
    years.set(key, own)
    Object.assign(days, own)
    await breathe()
  }
  const wanted = Object.entries(days).filter(([day]) => day >= `${firstYear}` && day < `${lastYear + 1}`)
  return Object.fromEntries(wanted.sort(([a], [b]) => (a < b ? -1 : 1)))
}

function workOutYear(Library: Awaited<ReturnType<typeof loadLibrary>>, place: Holidays, year: number): HolidayDays {
  const [state, part] = place.region?.split('-') ?? []
  // In UTC, the instants that it gives are the times on the country's own clocks.
  const library = new Library({ country: place.country, state, region: part }, { timezone: 'UTC', types: ['public'] })
  const lists = new Map(LOCALES.map((locale) => [locale, library.getHolidays(year, locale)]))
  const days: HolidayDays = {}
  for (const { start, end, rule, date } of lists.get('en') ?? []) {
    const name = joinTranslations(
      (locale) => lists.get(locale)?.find((same) => same.rule === rule && same.date === date)?.name ?? '',
    )
    // A day is off only if the holiday covers its working hours. That leaves out half days, and the evening on which
    // a Jewish or Islamic holiday begins.
    const first = Math.ceil((start.getTime() - WORKING_HOURS.from) / DAY) * DAY
    for (let day = first; day + WORKING_HOURS.to <= end.getTime(); day += DAY) days[toDay(day)] = name
  }
  return days
}

function byName(places: Place[], locale: Locale): Place[] {
  const { compare } = new Intl.Collator(locale)
  return places.sort((a, b) => compare(a.name, b.name))
}
