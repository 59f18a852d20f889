import { type MessageFormatElement, parse, TYPE } from '@formatjs/icu-messageformat-parser'
import { flattenObject, isString, mapValues, pickBy, uniq } from 'es-toolkit'
import { expect, test } from 'vitest'
import { en } from './en'
import { fr } from './fr'

const english = pickBy(flattenObject(en), isString) as Record<string, string>
const french = pickBy(flattenObject(fr), isString) as Record<string, string>

function placeholdersIn(elements: MessageFormatElement[]): string[] {
  return elements.flatMap((element) => {
    if (element.type === TYPE.literal || element.type === TYPE.pound) return []
    if (element.type === TYPE.tag) return [`<${element.value}>`, ...placeholdersIn(element.children)]
    const branches = 'options' in element ? Object.values(element.options) : []
    return [element.value, ...branches.flatMap(({ value }) => placeholdersIn(value))]
  })
}

function placeholdersByKey(messages: Record<string, string>) {
  return mapValues(messages, (message, key) => {
    expect(() => parse(message), key).not.toThrow()
    return uniq(placeholdersIn(parse(message))).sort()
  })
}

test('English and French have the same keys', () => {
  expect(Object.keys(french).sort()).toEqual(Object.keys(english).sort())
})

test('a message has the same placeholders and tags in both languages', () => {
  expect(placeholdersByKey(french)).toEqual(placeholdersByKey(english))
})

test('a number’s format is one that ICU reads', () => {
  // With a no-break space before "::", the format is ignored in silence, and 72% shows as 0,722.
  expect(pickBy(french, (message) => /\u00a0::/.test(message))).toEqual({})
})

test.each([english, french])('no message is blank (%#)', (messages) => {
  expect(pickBy(messages, (message) => !message.trim())).toEqual({})
})

/** What a person reads of a message: neither its placeholders nor the names of its branches. */
function wordsIn(elements: MessageFormatElement[]): string {
  return elements
    .map((element) => {
      if (element.type === TYPE.literal) return element.value
      if (element.type === TYPE.tag) return wordsIn(element.children)
      const branches = 'options' in element ? Object.values(element.options) : []
      return `…${branches.map(({ value }) => wordsIn(value)).join('…')}…`
    })
    .join('')
}

const languages = {
  en: mapValues(english, (message) => wordsIn(parse(message))),
  fr: mapValues(french, (message) => wordsIn(parse(message))),
}

// Each row has a language, what to write, what not to write, and the messages that have a reason to.
const RETIRED: [keyof typeof languages, string, RegExp, string[]?][] = [
  // Those two name the API's field "slots".
  ['en', 'run or scheduled time', /\bslots?\b/i, ['recovery.errors.slotsOrRange', 'recovery.errors.tooMany']],
  // The agent's own ID is a job's, and job.start and job.stop are names in its protocol.
  ['en', 'run', /\bjobs?\b(?!\.(start|stop))/i, ['runs.run.jobId']],
  ['en', 'Repeat', /rhythm/i],
  ['en', 'Run now', /\bStart now/],
  ['en', 'redo', /backfill/i],
  ['en', 'accepts schedules', /accepts? scheduling|agent withdrew/i],
  ['en', 'the words of an owner', /\b(mend(s|ed)?|admitted|admission|engine|upstream|heartbeat)\b/i],
  ['en', 'a curly apostrophe', /'/],
  ['fr', 'exécution ou heure prévue', /créneau|\bjobs?\b(?!\.(start|stop))/i],
  ['fr', 'prompt', /consigne|instructions système/i],
  ['fr', 'jour non travaillé', /chômé|jour exclu/i],
  ['fr', 'responsable', /propriétaire/i],
  ['fr', 'refuser', /rejet/i],
  ['fr', 'Studio', /moteur/i],
  ['fr', 'a curly apostrophe', /'/],
  // That one is about the character "!" itself.
  ['fr', 'a no-break space', / [:;?!»%]|« /, ['config.yaml.tag']],
]

test.each(RETIRED)('%s says %s, not %s', (language, _, retired, excepted = []) => {
  expect(Object.keys(pickBy(languages[language], (words) => retired.test(words)))).toEqual(excepted)
})
