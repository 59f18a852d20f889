import { expect, test } from 'vitest'
import { datesOf } from './periods'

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
