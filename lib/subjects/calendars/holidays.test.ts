import fc from 'fast-check'
import { expect, test } from 'vitest'
import { inLocale } from '@/lib/base/translated'
import { checkHolidays, holidaysIn, listCountries, listRegions } from './holidays'
import { renewedDays } from './upkeep'

test.each([
  ['a public holiday, and no observance', { country: 'FR' }, '05', '01 06 08 17'],
  ['a region’s own', { country: 'FR', region: '57' }, '12', '25 26'],
  ['those of a part of a state', { country: 'DE', region: 'BY-A' }, '08', '08 15'],
  ['substitute days', { country: 'GB', region: 'ENG' }, '12', '25 26 27 28'],
  ['a substitute for next year’s holiday', { country: 'US' }, '12', '24 25 31'],
  ['a lunar holiday of several days', { country: 'KR' }, '09', '14 15 16'],
  ['one that began last year', { country: 'SZ' }, '01', '01 02'],
  ['no half day', { country: 'IS' }, '12', '25 26'],
  ['not the evening on which a holiday begins', { country: 'IL' }, '10', '02 03 11 16 23'],
  ['not the morning on which one ends', { country: 'TR' }, '03', '09 10 11'],
])('%s', async (_, place, month, days) => {
  const all = Object.keys(await holidaysIn(place, 2027, 2027))
  expect(all.flatMap((day) => (day.startsWith(`2027-${month}`) ? day.slice(8) : [])).join(' ')).toBe(days)
})

test('holidays and countries are named in the reader’s language', async () => {
  const { '2027-12-25': name } = await holidaysIn({ country: 'DE' }, 2027, 2027)
  expect([inLocale(name, 'en'), inLocale(name, 'fr')]).toEqual(['Christmas Day', 'Noël'])
  expect(await listCountries('fr')).toContainEqual({ code: 'DE', name: 'Allemagne' })
})

test('a region is known by its code, and an unknown place is refused', async () => {
  expect(await checkHolidays({ country: 'DE', region: 'de-by' })).toEqual({ country: 'DE', region: 'BY' })
  await expect(checkHolidays({ country: 'DE', region: 'Bavaria' })).rejects.toThrow(/“Bavaria”.*BY/)
  await expect(checkHolidays({ country: 'UK' })).rejects.toThrow(/“UK”.*GB/)
})

test('no state has a hyphen in its code, which would be read as a part of it', async () => {
  const { default: Library } = await import('date-holidays')
  const library = new Library()
  const states = Object.keys(library.getCountries()).flatMap((country) => Object.keys(library.getStates(country) ?? {}))
  expect(states.filter((code) => code.includes('-'))).toEqual([])
  expect(await listRegions('IS', 'en')).toEqual([])
})

test('newer data changes the days to come, and none that has begun', () => {
  const day = fc.date({ min: new Date('2027-01-01'), max: new Date('2027-01-30'), noInvalidDate: true })
  const days = (name) =>
    fc.dictionary(
      day.map((date) => date.toISOString().slice(0, 10)),
      fc.constant(name),
    )
  const property = fc.property(days('old'), days('new'), (stored, fresh) => {
    const renewed = renewedDays({ ...stored, '2040-01-01': 'old' }, fresh, new Date('2027-01-14T12:00Z'))
    for (const each of Object.keys({ ...stored, ...fresh, ...renewed })) {
      expect(renewed[each]).toBe((each <= '2027-01-15' ? stored : fresh)[each])
    }
  })
  fc.assert(property, { seed: 7 })
})
