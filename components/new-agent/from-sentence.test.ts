import { expect, test } from 'vitest'
import { fromSentence } from './from-sentence'

test.for([
  ["every weekday at 8, summarise yesterday's tickets and send it to the team", "Summarise yesterday's tickets", ''],
  [
    'List the outages every weekday at 8 and email it to a@example.com and b@example.com.',
    'List the outages',
    'a@example.com, b@example.com',
  ],
  ['Chaque jour ouvré à 8 h, résume les tickets et envoie-le à a@example.com', 'Résume les tickets', 'a@example.com'],
  ['Every weekday at 8, list what a@example.com asked', 'List what a@example.com asked', ''],
  ['Every weekday at 8, check and send it to me if it is down', 'Check and send it to me if it is down', ''],
] as const)('%j', ([sentence, taskPrompt, emails]) => {
  expect(fromSentence(sentence)).toMatchObject({ cron: '0 8 * * MON-FRI', taskPrompt, emails })
})
