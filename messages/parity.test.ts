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

test.each([english, french])('no message is blank (%#)', (messages) => {
  expect(pickBy(messages, (message) => !message.trim())).toEqual({})
})
