import { expect, test } from 'vitest'
import { findShortMonth, INCOMPLETE_DATE, textOfParts } from './date-text'

const TYPES = ['year', 'month', 'day', 'hour', 'minute']

test.each([
  [[null, null, null], ''],
  [[null, null, null, null, null], ''],
  [[2028, 2, 29], '2028-02-29'],
  [[2027, 1, 4, 0, 0], '2027-01-04T00:00'],
  [[null, 1, 4], INCOMPLETE_DATE],
  [[2027, 1, 4, 9, null], INCOMPLETE_DATE],
  [[null, null, null, 0, null], INCOMPLETE_DATE],
  [[2, 1, 4], INCOMPLETE_DATE],
  [[27, 1, 4], INCOMPLETE_DATE],
  [[202, 1, 4], INCOMPLETE_DATE],
  [[2027, 2, 29], INCOMPLETE_DATE],
  [[2027, 0, 4], INCOMPLETE_DATE],
])('the parts %j read as %j', (values, text) => {
  expect(textOfParts(values.map((value, index) => ({ type: TYPES[index], value })))).toBe(text)
})

test.each([
  [[2027, 2, 30], 28],
  [[2028, 2, 30], 29],
  [[2027, 4, 31, null, null], 30],
  [[2028, 2, 29], undefined],
  [[2027, 12, 31], undefined],
  [[202, 2, 29], undefined],
  [[null, 2, 29], undefined],
])('the parts %j name a day past the %jth', (values, days) => {
  expect(findShortMonth(values.map((value, index) => ({ type: TYPES[index], value })))?.days).toBe(days)
})
