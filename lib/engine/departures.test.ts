import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { createDepartures } from './departures'

test('a part of a burst waits for the other parts of its instant, and for no other instant', async () => {
  const awaitDepartures = createDepartures()
  const released = []
  function depart(name, instant) {
    let leave: () => void
    const left = new Promise((resolve) => {
      leave = resolve
    })
    awaitDepartures(new Date(instant), left).then(() => released.push(name))
    return async () => {
      leave()
      await setImmediate()
    }
  }
  const [small, large, other] = [depart('small', 0), depart('large', 0), depart('other', 1)]

  await small()
  await other()
  expect(released).toEqual(['other'])
  // One that begins to leave later does not lengthen a wait, so no stream of starts can hold answers for ever.
  depart('late', 0)
  await large()
  expect(released).toEqual(['other', 'small'])
})
