import { expect, test } from 'vitest'
import { instantOf, localDay, localTime, zoneNames } from './zone'

test.each([
  ['an ordinary time', '2027-07-01T09:00', 'Asia/Kathmandu', '2027-07-01T03:15Z'],
  ['just before a gap', '2027-03-28T01:59', 'Europe/Paris', '2027-03-28T00:59Z'],
  ['a skipped time', '2027-03-28T02:30', 'Europe/Paris', '2027-03-28T01:00Z'],
  ['just after a gap', '2027-03-14T03:30', 'America/New_York', '2027-03-14T07:30Z'],
  ['a repeated time', '2027-10-31T02:30', 'Europe/Paris', '2027-10-31T00:30Z'],
  ['just after a repeat', '2027-10-31T03:00', 'Europe/Paris', '2027-10-31T02:00Z'],
])('the instant of %s', (_, wallTime, timezone, instant) => {
  expect(instantOf(wallTime, timezone)).toEqual(new Date(instant))
})

test('text that is no time gives an invalid date', () => {
  expect(instantOf('', 'UTC').getTime()).toBeNaN()
})

test('the local day turns at the zone’s midnight', () => {
  expect(localDay(new Date('2027-12-24T22:59Z'), 'Europe/Paris')).toBe('2027-12-24')
  expect(localDay(new Date('2027-12-24T23:00Z'), 'Europe/Paris')).toBe('2027-12-25')
  expect(localTime(new Date('2027-01-01T02:00Z'), 'America/St_Johns')).toBe('2026-12-31T22:30')
})

test('the picker offers current names', () => {
  expect(zoneNames()).toEqual(expect.arrayContaining(['UTC', 'Asia/Kolkata', 'Europe/Kyiv']))
  expect(zoneNames()).not.toContain('Asia/Calcutta')
})
