import { attempt } from 'es-toolkit'
import { expect, test } from 'vitest'
import { describeTiming } from './describe'
import { readTiming } from './read'
import { sayWarning, timingWarnings } from './warnings'

const now = new Date('2027-03-01T08:00:30Z')
const read = (typed) => readTiming({ timezone: 'Europe/Paris', ...typed }, now)

test.each([
  [
    '90m',
    ['90m', ' 90 min ', '90 Minutes', 'every 90 mins', '1h30', '1h 30m', '1.5h', '1,5 heure', '1 hour and 30 min'],
  ],
  ['6h', ['6H', '6 hours', '06h', '６ｈ', 'toutes les 6 heures', '"6h"']],
  ['24h', ['24h']],
  ['1d', ['every day', '1 jour']],
  ['10d', ['1w 3d']],
  ['2w', ['2 weeks', '2W', '2 semaines', '2\u00a0wks']],
  ['2m', ['120s']],
])('%s is read however it is typed', (every, typed) => {
  expect(typed.map((text) => read({ every: text }).every)).toEqual(typed.map(() => every))
})

test.each([
  [{ every: '90' }, 'every', 'a number and a unit'],
  [{ every: '-2h' }, 'every', 'not an interval'],
  [{ every: '1,000m' }, 'every', 'not an interval'],
  [{ every: '0m' }, 'every', '1 minute at least'],
  [{ every: '30s' }, 'every', '1 minute at least'],
  [{ every: '3 months' }, 'every', 'Use a cron expression'],
  [{ every: '1.5d' }, 'every', 'whole days'],
  [{ every: '53w' }, 'every', '366 days at most'],
  [{ every: '2w', timezone: null }, 'timezone', 'missing'],
  [{}, 'cron', 'no timing'],
  [{ cron: '@daily', at: now }, 'at', 'both cron and at'],
  [{ after: 'id', onDayOff: 'before' }, 'onDayOff', 'cannot be moved'],
  [{ cron: '0 9 24WD * *' }, 'cron', '1 to 23'],
  [{ cron: '*/90 * * * *' }, 'cron', 'every 90 minutes'],
])('%j is refused with its cause', (typed, field, words) => {
  const [error] = attempt(() => read(typed))
  expect(error.toBody('en')).toMatchObject({ field, message: expect.stringContaining(words) })
  expect(error.toBody('fr').message).not.toBe(error.key)
})

const startsAt = new Date('2027-03-02T08:00Z')

test.each([
  [
    { every: '90m' },
    'Every 90 minutes, counted from March 1, 2027 at 09:01',
    'Toutes les 90 minutes, à compter du 1er mars 2027 à 09:01',
  ],
  [
    { every: '2w', startsAt },
    'Every 2 weeks on Tuesday at 09:00, counted from March 2, 2027',
    'Toutes les 2 semaines, le mardi à 09:00, à compter du 2 mars 2027',
  ],
  [{ at: startsAt }, 'Once, on Tuesday, March 2, 2027 at 09:00', 'Une seule fois, le mardi 2 mars 2027 à 09:00'],
  [
    { cron: '0 9 L * *', onDayOff: 'before' },
    'At 09:00, on the last day of the month; a weekend or day off moves it to the working day before',
    'À 09:00, le dernier jour du mois\u00a0; un week-end ou un jour non travaillé la déplace au jour ouvré précédent',
  ],
])('%j in words', (typed, english, french) => {
  expect(['en', 'fr'].map((locale) => describeTiming(read(typed), locale))).toEqual([english, french])
})

test.each([
  [{ cron: '*/45 * * * *' }, { every: '45m' }, 'To run every 45 minutes'],
  [{ cron: '0 */5 * * *' }, { every: '5h' }, 'To run every 5 hours'],
  [{ cron: '* */4 * * *' }, { cron: '0 */4 * * *' }, 'Did you mean 0 */4 * * *?'],
  [{ cron: '*/45 9-17 * * *' }, undefined, 'uneven'],
  [{ every: '48h' }, undefined, 'use 2d'],
])('%j is warned of, with what was probably meant', (typed, suggestion, words) => {
  const [warning] = timingWarnings(read(typed), now)
  expect([warning.suggestion, sayWarning(warning, 'en')]).toEqual([suggestion, expect.stringContaining(words)])
})
