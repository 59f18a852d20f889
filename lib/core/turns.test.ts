import { range } from 'es-toolkit'
import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { createTurns, SHARED_CONNECTIONS } from './turns'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const never = () => new Promise(() => {})

test('only so many requests are made at once, and slow ones give up their turns', async () => {
  const inTurn = createTurns()
  const request = vi.fn(never)
  for (const _ of range(2 * SHARED_CONNECTIONS + 1)) inTurn(request)
  expect(request).toHaveBeenCalledTimes(SHARED_CONNECTIONS)
  await vi.runAllTimersAsync()
  expect(request).toHaveBeenCalledTimes(2 * SHARED_CONNECTIONS + 1)
})

test('whatever the others do, each request is made once, in order, and gets its own outcome', async () => {
  const fates = fc.array(fc.constantFrom('answers', 'fails', 'hangs'), { maxLength: 400, size: 'max' })
  const property = fc.asyncProperty(fates, async (drawn) => {
    const inTurn = createTurns()
    const made = []
    const outcomes = drawn.map(() => 'hangs')
    for (const [index, fate] of drawn.entries()) {
      const request = () => {
        made.push(index)
        if (fate === 'hangs') return never()
        return fate === 'answers' ? Promise.resolve(index) : Promise.reject(index)
      }
      inTurn(request).then(
        (own) => outcomes.splice(own, 1, 'answers'),
        (own) => outcomes.splice(own, 1, 'fails'),
      )
    }
    await vi.runAllTimersAsync()
    expect(made).toEqual(range(drawn.length))
    expect(outcomes).toEqual(drawn)
  })
  await fc.assert(property, { seed: 1, numRuns: 30 })
})
