import { expect, test } from 'vitest'
import { inUnit } from './time-units'

test.each([
  [3600, 1, 3600, 'seconds'],
  [3600, 60, 60, 'minutes'],
  [3600, 86_400, 1, 'hours'],
  [1, 60, 1, 'seconds'],
])('%i seconds, in a field that counts by %i, are %i %s', (seconds, unitSeconds, count, unit) => {
  expect(inUnit(seconds, unitSeconds)).toEqual({ count, unit })
})
