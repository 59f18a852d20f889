import { range } from 'es-toolkit'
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
  const some = (from, to) => fc.subarray(range(from, to + 1), { minLength: 1 })
  const maybe = (values) => fc.option(values, { nil: undefined })
  const hours = between(0, 22).chain((from) => between(from + 1, 23).map((to) => ({ from, to })))
  const within = { hours: maybe(hours), weekdays: maybe(some(0, 6)) }
  const monthly = { ...time, months: maybe(some(1, 12)) }
  const presets = fc.oneof(
    kind('minutes', { every: fc.constantFrom(1, 2, 5, 12, 30, 60), ...within }),
    kind('hourly', { minute: time.minute, ...within }),
    kind('hours', { every: fc.constantFrom(2, 3, 8, 24), minute: time.minute, ...within }),
    kind('daily', time),
    kind('daily', { ...time, hour: between(0, 8), otherHours: some(9, 23) }),
    kind('weekly', { ...time, weekdays: fc.subarray([0, 1, 2, 3, 4, 5, 6], { minLength: 1 }) }),
    kind('monthlyDay', { ...monthly, day: orLast(28) }),
    kind('workingDay', { ...monthly, nth: orLast(20) }),
    kind('monthlyWeekday', { ...monthly, week: orLast(5), weekday: between(0, 6) }),
  )
  const property = fc.property(presets, (preset) => {
    expect(fromCron(readCron(toCron(preset), 'UTC', new Date(0)).cron)).toEqual(preset)
  })
  fc.assert(property, { seed: 4, numRuns: 500 })
})

test('the last Friday of the month at 18:00', () => {
  expect(toCron({ kind: 'monthlyWeekday', week: 'last', weekday: 5, hour: 18, minute: 0 })).toBe('0 18 * * 5L')
})

test.each([
  ['*/15 9-17 * * MON-FRI', { kind: 'minutes', every: 15, hours: { from: 9, to: 17 }, weekdays: [1, 2, 3, 4, 5] }],
  ['*/5 9 * * *', { kind: 'minutes', every: 5, hours: { from: 9, to: 9 } }],
  ['30 17,9 * * *', { kind: 'daily', hour: 9, otherHours: [17], minute: 30 }],
  ['0 9 31 */3 *', { kind: 'monthlyDay', day: 31, hour: 9, minute: 0, months: [1, 4, 7, 10] }],
])('%s has a preset, which means the same to the engine', (cron, preset) => {
  expect(fromCron(cron)).toEqual(preset)
  const valuesOf = (text) => ['minute', 'hour', 'month', 'weekday'].map((field) => patternOf(text)[field].values)
  expect(valuesOf(toCron(preset))).toEqual(valuesOf(cron))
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
  '0,30 9 * * *',
  '0 9 * JAN *',
  '0 9 1 */5 *',
  '*/5 22-6 * * *',
  '*/5 9,17 * * *',
  '0 9/2 * * *',
  '0 * 1 * *',
  '*/45 * * * *',
  '0 24 * * *',
  '0 9 * * * *',
])('%j has no preset', (cron) => {
  expect(fromCron(cron)).toBeNull()
})
