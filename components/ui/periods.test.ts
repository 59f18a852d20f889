import { expect, test } from 'vitest'
import { datesOf, resolvePeriod } from './periods'

// It is already 1 April in Tokyo. Paris changed its clocks three days ago.
const NOW = new Date('2027-03-31T16:00Z')

test.each([
  ['today', 'Asia/Tokyo', '2027-04-01', '2027-04-01'],
  ['yesterday', 'Asia/Tokyo', '2027-03-31', '2027-03-31'],
  ['last7Days', 'Europe/Paris', '2027-03-25', '2027-03-31'],
  ['last30Days', 'UTC', '2027-03-02', '2027-03-31'],
  ['thisMonth', 'Asia/Tokyo', '2027-04-01', '2027-04-30'],
  ['lastMonth', 'UTC', '2027-02-01', '2027-02-28'],
  ['thisYear', 'UTC', '2027-01-01', '2027-12-31'],
] as const)('%s in %s is from %s to %s', (period, zone, from, to) => {
  expect(datesOf(period, NOW, zone)).toEqual({ from, to })
})

test.each([
  [{ period: 'today' }, { from: '2027-03-30T22:00:00.000Z', to: '2027-03-31T21:59:59.999Z' }],
  [{ period: 'last7Days' }, { from: '2027-03-24T23:00:00.000Z', to: '2027-03-31T21:59:59.999Z' }],
  [{ period: 'today', to: '2020-01-01T00:00Z' }, { to: '2020-01-01T00:00Z' }],
  [{ period: 'allTime' }, {}],
  [{ period: 'someday' }, {}],
])('in Paris, the address %j asks for %j', (address, filters) => {
  expect(resolvePeriod(address, NOW, 'Europe/Paris')).toStrictEqual(filters)
})
