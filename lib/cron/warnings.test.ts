import { expect, test } from 'vitest'
import { say } from '@/lib/base/phrase'
import { cronWarnings } from './warnings'

const warningsOf = (cron) => cronWarnings({ cron, timezone: 'Europe/Paris' }, new Date('2027-06-01T00:00Z'))

test.each([
  ['30 2 * * *', 'clock_moves', 'On March 26, 2028 the clocks go forward and skip 02:30, so that run starts at 03:00.'],
  ['*/30 2 * * *', 'clock_doubles', 'On October 31, 2027 the clocks go back and show 02:00 twice'],
  ['*/30 2 * MAR *', 'clock_skips', 'skip 02:00, so nothing runs'],
  ['*/45 * * * *', 'uneven_step', 'a gap of 15 minutes'],
  ['0 */5 * * *', 'uneven_step', 'at midnight, which leaves a gap of 4 hours'],
  ['0 9 */2 * *', 'uneven_step', 'starts again every month'],
  ['0 9 * * */2', 'uneven_step', 'a gap of 1 day'],
  ['0 9 1-7 * MON', 'either_day', 'MON#1'],
  ['0 9 L * FRI', 'either_day', '5L'],
  ['* */4 * * *', 'every_minute', '360 times a day'],
  ['0 9 21WD * *', 'short_months', 'fewer than 21 working days'],
  ['0 9 15,30 * *', 'short_months', 'no day 30'],
])('%s is flagged as %s', (cron, code, words) => {
  const [{ phrase, ...warning }, ...others] = warningsOf(cron)
  expect([warning, ...others]).toMatchObject([{ code }])
  expect(say('en', phrase.key, phrase.values)).toContain(words)
  expect(say('fr', phrase.key, phrase.values)).not.toBe(phrase.key)
})

test.each([
  '* * * * *',
  '*/15 * * * *',
  '0 9-17/2 * * 1-5',
  '30 2 * * MON',
  '0 9 25-31 * *',
  '0 9 31 JAN *',
  '0 18 * * 5L',
])('%s holds no surprise', (cron) => {
  expect(warningsOf(cron)).toEqual([])
})
