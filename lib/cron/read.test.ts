import { attempt } from 'es-toolkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { StudioError } from '@/lib/base/errors'
import { describeCron } from './describe'
import { readCron, readZone } from './read'
import { cronWarnings } from './warnings'
import { zoneNames } from './zone'

const now = new Date('2027-01-01T00:00Z')

test.each([
  ['0 9 * * MON', '0 9 * * MON'],
  ['\ufeff« 00\t09 ＊ ? lundi – Vendredi »\r\n', '0 9 * * MON-FRI'],
  ['"0 9, 17 * * mon#2" # board meeting', '0 9,17 * * MON#2'],
  ['0 9 l août,Sept friL', '0 9 L AUG,SEP 5L'],
  ['5/15 */1 */1 * 1/2', '5-59/15 * * * 1-6/2'],
  ['0-59/20 0-23 * * *', '0-59/20 0-23 * * *'],
  [' @Weekly', '0 0 * * 0'],
])('%j is stored as %s', (typed, cron) => {
  expect(readCron(typed, 'utc', now)).toEqual({ cron, timezone: 'UTC' })
})

test.each([
  [' europe / paris ', 'Europe/Paris'],
  ['America/São Paulo', 'America/Sao_Paulo'],
  ['Asia/Calcutta', 'Asia/Kolkata'],
  ['GMT', 'UTC'],
])('the zone %j is stored as %s', (typed, timezone) => {
  expect(readZone(typed)).toBe(timezone)
})

test('every zone of the picker is stored under its own name', () => {
  expect(zoneNames().map(readZone)).toEqual(zoneNames())
})

test('a crontab prefix gives the zone when none is chosen', () => {
  expect(readCron('CRON_TZ=Asia/Tokyo\n0 9 * * *', null, now)).toEqual({ cron: '0 9 * * *', timezone: 'Asia/Tokyo' })
})

test.each([
  [' ', 'empty', null, '0 9 * * MON-FRI'],
  ['1,'.repeat(600), 'too-long', null, '1,000'],
  ['0 0 9 * * *', 'field-count', null, 'seconds'],
  ['0 9 * * MON #2', 'field-count', null, 'MON#2'],
  ['9 30 * * *', 'out-of-range', 'hour', 'Hour field: 30 is out of range. Use 0 to 23'],
  ['*/90 * * * *', 'bad-step', 'minute', 'a step of 60 at most'],
  ['0 9:30 * * *', 'syntax', 'hour', 'begin with 30 9'],
  ['0 9 *,5 * *', 'syntax', 'day-of-month', 'Day of month field'],
  ['0 9 1 jui *', 'unknown-name', 'month', 'several months'],
  ['0 9 * * L', 'unsupported', 'day-of-week', '5L'],
  ['09:30', 'not-cron', null, '30 9 * * *'],
  ['0 0 30 2 *', 'never-fires', 'day-of-month', 'L for the last day'],
  ['*/30 2 * 3 0L', 'never-fires', 'hour', 'Europe/Paris'],
])('refusal %#: names the cause, the field and a fix', (cron, cause, cronField, hint) => {
  const [error] = attempt(() => readCron(cron, 'Europe/Paris', now))
  const message = expect.stringContaining(hint)
  expect(error.toBody('en')).toMatchObject({ code: 'invalid_input', field: 'cron', cause, cronField, message })
})

test.each([
  ['@daily', null, 'missing-zone', 'missing'],
  ['@daily', 'BST', 'ambiguous-zone', 'abbreviation'],
  ['@daily', 'Etc/GMT+2', 'ambiguous-zone', 'offset'],
  ['@daily', 'new york', 'unknown-zone', 'America/New_York?'],
  ['TZ=Asia/Tokyo @daily', 'UTC', 'zone-conflict', 'Asia/Tokyo'],
])('%s in %s is refused as %s', (cron, timezone, cause, hint) => {
  const [error] = attempt(() => readCron(cron, timezone, now))
  expect(error.toBody('en')).toMatchObject({ field: 'timezone', cause, message: expect.stringContaining(hint) })
})

test('any text is either refused in both languages, or tidied for good and put into words', () => {
  const piece = fc.constantFrom(...'* * * ? , , - - / # L W 0 1 2 5 7 12 31 60 mon sun feb @ : " \0'.split(' '))
  const sound = fc.constantFrom('*', '*', '1', '*/2', '2-5', '5-2', '7', '7/2', '7-1/3', '1,*/3')
  const field = fc.oneof(
    { arbitrary: sound, weight: 4 },
    fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join('')),
  )
  const cron = fc.oneof(
    { arbitrary: fc.array(field, { minLength: 5, maxLength: 5 }).map((fields) => fields.join(' ')), weight: 5 },
    fc.string({ unit: 'binary' }),
  )
  const zone = fc.oneof({ arbitrary: fc.constant('Europe/Paris'), weight: 9 }, fc.string({ unit: 'binary' }))
  const property = fc.property(cron, zone, (typed, timezone) => {
    const [error, timing] = attempt(() => readCron(typed, timezone, now))
    if (error) {
      expect(error).toBeInstanceOf(StudioError)
      expect([error.message, error.toBody('fr').message]).not.toContain(error.key)
      return
    }
    expect(readCron(timing.cron, timing.timezone, now)).toEqual(timing)
    expect(describeCron(timing, 'en') + describeCron(timing, 'fr')).not.toMatch(/undefined|NaN|null|%s/)
    expect(JSON.stringify(cronWarnings(timing, now))).not.toContain('null')
  })
  fc.assert(property, { seed: 3, numRuns: 1500 })
})
