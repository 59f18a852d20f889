import { sumBy } from 'es-toolkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DAY, HOUR } from '@/lib/base/time'
import { stretchAt, usagePiecesOf } from './usage-pieces'

const day = (date: string) => Date.parse(date)

test('a month less its last day is the month, with that day taken away', () => {
  expect(usagePiecesOf('agent', { from: day('2027-03-01'), to: day('2027-03-31') }, day('2027-04-05'))).toEqual([
    { from: day('2027-03-01'), to: day('2027-04-01'), grain: 'month', sign: 1 },
    { from: day('2027-03-31'), to: day('2027-04-01'), grain: 'day', sign: -1 },
  ])
})

test('a month so far is the month, with only its empty future taken away', () => {
  const now = day('2027-03-10') + HOUR
  const pieces = usagePiecesOf('agent', { from: day('2027-03-01'), to: now }, now)
  expect(pieces.filter(({ from }) => from < now)).toMatchObject([{ grain: 'month', sign: 1 }])
})

test('pieces count each instant of the span once and no other, in whole tallies and at most a day of past runs', () => {
  const instant = fc
    .tuple(fc.integer({ min: -70, max: 70 }), fc.constantFrom(0, 0, -1, 1, 12 * HOUR, 17.4 * HOUR))
    .map(([days, wake]) => day('2028-02-20') + days * DAY + wake)
  fc.assert(
    fc.property(
      fc.constantFrom('mission', 'agent'),
      instant,
      instant,
      instant,
      instant,
      (facet, from, to, other, now) => {
        const pieces = usagePiecesOf(facet, { from, to }, now)
        for (const at of [other, from - 1, from, to - 1, to]) {
          const count = sumBy(pieces, (piece) => (piece.from <= at && at < piece.to ? piece.sign : 0))
          expect(count).toBe(Number(from <= at && at < to))
        }
        for (const { grain, from, to } of pieces.filter(({ grain }) => grain)) {
          expect([stretchAt(grain, from).from, stretchAt(grain, to).from]).toEqual([from, to])
        }
        const ofRuns = pieces.filter(({ grain }) => !grain)
        expect(sumBy(ofRuns, (piece) => Math.max(0, Math.min(now, piece.to) - piece.from))).toBeLessThanOrEqual(
          facet === 'mission' ? HOUR : DAY,
        )
      },
    ),
    { seed: 15, numRuns: 500 },
  )
})
