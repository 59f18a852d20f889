import { expect, test } from 'vitest'
import { describeCron } from './describe'

const inParis = (cron) => ({ cron, timezone: 'Europe/Paris' })

test.each([
  ['0 18 * * *', 'At 18:00, every day', 'À 18:00, tous les jours'],
  ['0 9 * * MON-FRI', 'At 09:00, Monday through Friday', 'À 09:00, du lundi au vendredi'],
  ['*/45 * * * *', 'At 0 and 45 minutes past the hour', 'À 0 et 45 minutes après l’heure'],
  ['*/15 * * * *', 'Every 15 minutes', 'Toutes les 15 minutes'],
  ['0 9 LW * *', 'At 09:00, on the last weekday of the month', 'À 09:00, le dernier jour de semaine du mois'],
  ['0 9 3WD * *', 'At 09:00, on the 3rd working day of the month', 'À 09:00, le 3e jour ouvré du mois'],
  [
    '0 9 15W,LWD * *',
    'At 09:00, on the weekday nearest day 15 and the last working day of the month',
    'À 09:00, le jour de semaine le plus proche du 15 et le dernier jour ouvré du mois',
  ],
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
  expect(describeCron(inParis(cron), 'en')).toBe(english)
  expect(describeCron(inParis(cron), 'fr')).toBe(french)
})
