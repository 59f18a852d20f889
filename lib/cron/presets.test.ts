import fc from 'fast-check'
import { expect, test } from 'vitest'
import { patternOf } from './pattern'
import { fromCron, toCron } from './presets'
import { readCron } from './read'

test('every preset comes back from the expression as it is stored', () => {
  const between = (min, max) => fc.integer({ min, max })
  const orLast = (max) => fc.oneof(between(1, max), fc.constant('last'))
  const kind = (name, rest) => fc.record({ kind: fc.constant(name), ...rest })
  const time = { hour: between(0, 23), minute: between(0, 59) }
  const presets = fc.oneof(
    kind('minutes', { every: fc.constantFrom(1, 2, 5, 12, 30, 60) }),
    kind('hourly', { minute: time.minute }),
    kind('hours', { every: fc.constantFrom(2, 3, 8, 24), minute: time.minute }),
    kind('daily', time),
    kind('weekly', { ...time, weekdays: fc.subarray([0, 1, 2, 3, 4, 5, 6], { minLength: 1 }) }),
    kind('monthlyDay', { ...time, day: orLast(31) }),
    kind('workingDay', { ...time, nth: orLast(20) }),
    kind('monthlyWeekday', { ...time, week: orLast(5), weekday: between(0, 6) }),
  )
  const property = fc.property(presets, (preset) => {
    expect(fromCron(readCron(toCron(preset), 'UTC', new Date(0)).cron)).toEqual(preset)
  })
  fc.assert(property, { seed: 4, numRuns: 500 })
})

test('the last Friday of the month at 18:00', () => {
  expect(toCron({ kind: 'monthlyWeekday', week: 'last', weekday: 5, hour: 18, minute: 0 })).toBe('0 18 * * 5L')
})

test('a range of weekdays means the same to a preset as to the engine', () => {
  fc.assert(
    fc.property(fc.nat(7), fc.nat(7), (first, last) => {
      const cron = `0 9 * * ${first}-${last}`
      expect(fromCron(cron).weekdays).toEqual(patternOf(cron).weekday.values)
    }),
    { seed: 5, numRuns: 300 },
  )
})

test.each([
  '',
  '0 9 * *',
  '0 9 1 * MON',
  '0 9,17 * * *',
  '0 9 1 JAN *',
  '*/5 9 * * *',
  '*/45 * * * *',
  '0 24 * * *',
  '0 9 * * * *',
])('%j has no preset', (cron) => {
  expect(fromCron(cron)).toBeNull()
})
