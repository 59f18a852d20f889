import { expect, test } from 'vitest'
import { forecastMonth, utcMonthOf } from './month'

test.for([
  ['2027-01-01T00:00:00Z', 0, '2027-01-01', '2027-02-01'],
  ['2027-12-31T23:59:59.999Z', 0, '2027-12-01', '2028-01-01'],
  ['2027-01-31T12:00:00Z', -1, '2026-12-01', '2027-01-01'],
  ['2028-03-31T12:00:00Z', -1, '2028-02-01', '2028-03-01'],
])('the month of %s, %i later, is from %s to %s', ([instant, later, from, to]) => {
  expect(utcMonthOf(new Date(instant), later)).toEqual({ from: new Date(from), to: new Date(to) })
})

test.for([
  ['nothing spent', 0, '2027-04-11T00:00:00Z', 0],
  ['a third of the month', 10, '2027-04-11T00:00:00Z', 30],
  ['half of a short month', 7, '2027-02-15T00:00:00Z', 14],
  ['the first instant, which counts as a day', 1, '2027-04-01T00:00:00Z', 30],
  ['the last instant', 12, '2027-04-30T23:59:59.999Z', 12],
])('the forecast after %s', ([, spent, now, forecast]) => {
  expect(forecastMonth(spent, new Date(now))).toBeCloseTo(forecast, 6)
})
