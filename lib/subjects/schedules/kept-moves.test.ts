import fc from 'fast-check'
import { expect, test } from 'vitest'
import { HOUR } from '@/lib/base/time'
import { ON_DAY_OFF } from '@/lib/timing/timing'
import { pinsKeepingMoves } from './kept-moves'
import { slotsFor } from './slots'

// 5 March is a Friday.
const [START, END] = [new Date('2027-03-01'), new Date('2027-04-01')]
const DAYS_OFF = new Map([['closed', new Map([['2027-03-05', null]])]])

/** The slots that a schedule has, when each edit is made at its time. */
function slotsThrough(first, edits): Date[] {
  const periods = [{ timezone: 'UTC', calendarIds: ['closed'], pinnedDays: [], ...first, since: START }]
  for (const [now, terms] of edits) {
    const [was, is] = [periods.at(-1), { ...periods.at(-1), ...terms, since: now }]
    periods.push({ ...is, pinnedDays: pinsKeepingMoves({ was, is, periods }, DAYS_OFF, now) })
  }
  return periods.flatMap((period, index) =>
    slotsFor(period, DAYS_OFF).between(period.since, periods[index + 1]?.since ?? END),
  )
}

test.each([
  ['before it ran early', '5', 'before', '04T08', { onDayOff: 'after' }, ['08']],
  ['after it ran early', '5', 'before', '04T10', { onDayOff: 'after' }, ['04']],
  [
    'after it ran early, with another day',
    '5',
    'before',
    '04T10',
    { onDayOff: 'skip', cron: '0 9 5,9 3 *' },
    ['04', '09'],
  ],
  [
    'after it ran early, with another time',
    '5',
    'before',
    '04T10',
    { onDayOff: 'skip', at: new Date('2027-03-06T09:00Z'), cron: null },
    ['04', '06'],
  ],
  ['after it ran on a Saturday', '6', 'skip', '06T10', { onDayOff: 'after' }, ['06']],
  ['after it was put off', '6', 'after', '07T10', { onDayOff: 'skip' }, ['08']],
  ['after the working day before it', '6', 'skip', '04T10', { onDayOff: 'before' }, ['06']],
  ['beside a day with its own slot', '4,6', 'before', '04T10', { onDayOff: 'skip' }, ['04', '06']],
])('a rule that is changed %s', (_, days, onDayOff, now, terms, due) => {
  const slots = slotsThrough({ cron: `0 9 ${days} 3 *`, onDayOff }, [[new Date(`2027-03-${now}:00Z`), terms]])
  expect(slots).toEqual(due.map((day) => new Date(`2027-03-${day}T09:00Z`)))
})

test('no changes to the rule and the calendars give a monthly schedule more or fewer slots', () => {
  const terms = fc.record({ onDayOff: fc.constantFrom(...ON_DAY_OFF), calendarIds: fc.subarray(['closed']) })
  const timing = fc.constantFrom(
    { cron: '0 9 5 3 *' },
    { cron: '30 23 6 3 *' },
    { at: new Date('2027-03-07T02:00Z') },
    { every: '8w', startsAt: new Date('2027-01-09T09:00Z') },
    { every: '1000h', startsAt: new Date('2027-01-23T12:00Z') },
  )
  const zone = fc.constantFrom('America/New_York', 'Pacific/Auckland')
  const edits = fc.array(fc.tuple(fc.integer({ min: 1, max: 60 }), terms), { maxLength: 6 })
  fc.assert(
    fc.property(timing, zone, terms, edits, (kind, timezone, first, changes) => {
      let now = +START + 48 * HOUR
      const timed = changes.map(([hours, edit]) => {
        now += hours * HOUR
        return [new Date(now), edit]
      })
      expect(slotsThrough({ ...kind, timezone, ...first }, timed)).toHaveLength(1)
    }),
    { seed: 1, numRuns: 200 },
  )
})
