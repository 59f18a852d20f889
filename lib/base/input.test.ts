import { expect, test } from 'vitest'
import { z } from 'zod'
import { parseInput } from './input'
import { jsonObjectSchema } from './schemas'

test('a limit on a length of time names its unit', () => {
  const schema = z.object({ spreadSeconds: z.int().min(1).max(3600) })
  expect(() => parseInput(schema, { spreadSeconds: 5400 })).toThrow('must be at most 3,600 seconds.')
  expect(() => parseInput(schema, { spreadSeconds: 0 })).toThrow('must be at least 1 second.')
})

// A server action's arguments are not JSON text: they may loop, share parts, and hold other kinds of value.

test('a value that contains itself is refused', () => {
  const loop: Record<string, unknown> = {}
  loop.next = loop
  expect(() => parseInput(jsonObjectSchema, loop)).toThrow('nested')
})

test('shared parts are taken, unless they would unfold into more than any body holds', () => {
  const doubled = (times: number): unknown => (times === 0 ? 'text' : Array(2).fill(doubled(times - 1)))
  expect(parseInput(jsonObjectSchema, { a: doubled(1) })).toEqual({ a: ['text', 'text'] })
  expect(() => parseInput(jsonObjectSchema, { a: doubled(50) })).toThrow('larger than')
})

test.each([1n, Number.NaN, new Map(), new Date(0), () => {}])('%s is refused, since JSON would lose it', (value) => {
  expect(() => parseInput(jsonObjectSchema, { a: value })).toThrow('“a” is not a JSON value')
})
