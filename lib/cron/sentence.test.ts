import { expect, test } from 'vitest'
import { readSentence } from './sentence'

test.for([
  ['every weekday at 8, do it', '0 8 * * MON-FRI'],
  ['Every  Monday and Thursday at 5:30 p.m. do it', '30 17 * * MON,THU'],
  ['At 12am every day: do it', '0 0 * * *'],
  ['do it every Friday afternoon at 4.', '0 16 * * FRI'],
  ['do it at noon on weekdays', '0 12 * * MON-FRI'],
  ['every morning do it', '0 9 * * *'],
  ['On the 1st of each month at 07:15, do it', '15 7 1 * *'],
  ['do it every 15 minutes', '*/15 * * * *'],
  ['hourly, do it', '0 * * * *'],
  ['Chaque jour ouvré à 8\u00a0h\u00a030, do it', '30 8 * * MON-FRI'],
  ['Tous les lundis à 9h do it', '0 9 * * MON'],
  ['do it toutes les 6 heures', '0 */6 * * *'],
] as const)('%j is %s', ([text, cron]) => {
  expect(readSentence(text)).toEqual({ cron, rest: 'do it' })
})

test.for([
  'do it',
  'list what is due on Friday and tell me',
  'every other Monday at 8, do it',
  'every Monday to Friday at 8, do it',
  'every day at 8 and 17, do it',
  'every day at 8 Paris time, do it',
  'every day at 8, except Sundays, do it',
  'every hour between 9 and 17, do it',
  'every day at 25, do it',
  'every 45 minutes do it',
  'every 0 minutes do it',
  'do it every 2 weeks on Monday',
  'do it at 8 and at 17 every day',
])('%j is left as it is', (text) => {
  expect(readSentence(text)).toEqual({ cron: null, rest: text })
})
