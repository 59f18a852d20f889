import { expect, test } from 'vitest'
import { describeTiming, runsPerDay, shortestGapSeconds } from './describe'

const now = new Date('2027-01-01T00:00Z')
const inParis = (cron) => ({ cron, timezone: 'Europe/Paris' })

test.each([
  ['0 18 * * *', 'At 18:00, every day', 'À 18:00, tous les jours'],
  ['0 9 * * MON-FRI', 'At 09:00, Monday through Friday', 'À 09:00, du lundi au vendredi'],
  ['1 * * * *', 'At 1 minute past the hour', 'À 1 minute après l’heure'],
  ['21 * * * *', 'At 21 minutes past the hour', 'À 21 minutes après l’heure'],
  ['0 9 1 * MON', 'At 09:00, on day 1 of the month, and on Monday', 'À 09:00, le 1er du mois, et le lundi'],
  ['0 9 * APR-AUG *', 'At 09:00, April through August', 'À 09:00, d’avril à août'],
  [
    '0 9 * * 1-6/2',
    'At 09:00, only on Monday, Wednesday, and Friday',
    'À 09:00, uniquement le lundi, mercredi et vendredi',
  ],
])('%s in words', (cron, english, french) => {
  expect(describeTiming(inParis(cron), 'en')).toBe(english)
  expect(describeTiming(inParis(cron), 'fr')).toBe(french)
})

test.each([
  ['* * * * *', 1440, 1440, 60],
  ['*/45 * * * *', 48, 48, 15 * 60],
  ['0 1,23 * * *', 2, 2, 2 * 3600],
  ['0 9,17 * * MON', 2 / 7, 2, 8 * 3600],
  ['0 9 1 * *', 12 / 365, 1, 28 * 86_400],
  ['0 0 29 2 *', 1 / 1461, 1, 1461 * 86_400],
])('the pace of %s', (cron, average, most, gap) => {
  expect(runsPerDay(inParis(cron), now)).toEqual({ average: expect.closeTo(average, 3), most })
  expect(shortestGapSeconds(inParis(cron), now)).toBe(gap)
})
