import fc from 'fast-check'
import { expect, test } from 'vitest'
import { bytesOf, MAX_ANSWER_BYTES, partOf, present } from './present'
import { TOOLS } from './tools'
import { showRunWithResult } from './views'

test('an assistant can change only these things, through only these fields', () => {
  const changes = TOOLS.filter(({ listing }) => !listing.annotations?.readOnlyHint)
  const fields = changes.map(({ operation, input }) => [operation, Object.keys(input.shape).join(' ')])
  expect(Object.fromEntries(fields)).toEqual({
    createMission: 'name description idempotencyKey',
    createSchedule:
      'missionId agent name input cron every at after timezone startsAt endsAt calendarIds onDayOff overlap missed ' +
      'retry pauseAfterFailures includePreviousResult idempotencyKey',
    pauseSchedule: 'id note until',
    resumeSchedule: 'id',
    triggerSchedule: 'id idempotencyKey',
  })
})

test('the parts of a text add up to it, and none splits a character', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', 'é', '😀') })
  const property = fc.property(texts, fc.integer({ min: 2, max: 5 }), (text, length) => {
    const parts: string[] = []
    for (let offset: number | null = 0; offset !== null; ) {
      const { part, nextOffset } = partOf(text, offset, length)
      parts.push(part)
      offset = nextOffset
    }
    expect(parts.join('')).toBe(text)
    for (const part of parts) expect(part).not.toMatch(/\p{Surrogate}/u)
  })
  fc.assert(property, { seed: 20_300_131 })
})

test('what an agent wrote is set apart, and says so when it is not whole', () => {
  const view = { id: 1, hidden: 2, text: 'a'.repeat(5000), small: { a: 1 }, large: { a: 'a'.repeat(50_000) } }
  expect(present(view, ['id'], ['text', 'small', 'large'])).toEqual({
    id: 1,
    untrusted: {
      text: expect.stringMatching(/^a{2000}… \[Cut/),
      small: { a: 1 },
      large: expect.stringContaining('Too large'),
    },
  })
})

test('a run fits in an answer even when each of its characters must be escaped', () => {
  const text = '\u0001'.repeat(100_000)
  const shown = showRunWithResult({ requests: [], result: text, message: text } as never, { offset: 0 })
  expect(bytesOf(shown)).toBeLessThan(MAX_ANSWER_BYTES)
})
