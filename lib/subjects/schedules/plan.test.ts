import fc from 'fast-check'
import { expect, test } from 'vitest'
import { at } from '@/test/run-rows'
import { planSlots } from './plan'
import { DEFAULT_POLICIES } from './policies'

// The id's end, 1140, makes a spread of 19 minutes out of an hour.
const HOURLY = {
  ...DEFAULT_POLICIES,
  ...{ id: 'id-00000474', workspaceId: 'acme', agentId: 'writer', state: 'active', calendarIds: [] },
  ...{ cron: '0 * * * *', timezone: 'UTC', nextSlotAt: at(0), plannedSlotAt: null },
}
const HOUR = 3600
const time = (instant) => instant?.toISOString().slice(11, 16)
const plan = (terms, seconds) => planSlots({ ...HOURLY, ...terms }, {}, at(seconds), at(seconds + 15))

test.each([
  ['too early', {}, -16, [], '09:00'],
  ['within the look-ahead', {}, -15, ['09:00 planned'], '10:00'],
  ['spread', { spreadSeconds: HOUR }, -15, ['09:19 planned'], '10:00'],
  ['the last before its end', { endsAt: at(HOUR - 1) }, 0, ['09:00 planned'], undefined],
  ['a minute late', { missed: 'none' }, 60, ['09:00 planned'], '10:00'],
  ['later than that', { missed: 'none' }, 61, ['09:00 skipped missed'], '10:00'],
  ['late, but not for its spread', { missed: 'none', spreadSeconds: HOUR }, 1200, ['09:19 planned'], '10:00'],
  ['within its catch-up time', {}, HOUR / 2, ['09:00 planned'], '10:00'],
  ['past its catch-up time', {}, HOUR / 2 + 1, ['09:00 skipped missed'], '10:00'],
  ['superseded', {}, HOUR + 90, ['09:00 skipped missed', '10:00 planned'], '11:00'],
  ['one of many that were missed', {}, 6 * HOUR + 90, ['09:00 14:00 skipped missed', '15:00 planned'], '16:00'],
  ['the first of a backlog', { missed: 'all' }, HOUR + 90, ['09:00 queued', '10:00 queued overlap'], '11:00'],
  [
    'too old for a backlog',
    { missed: 'all', catchUpSeconds: HOUR },
    HOUR + 90,
    ['09:00 skipped missed', '10:00 queued'],
    '11:00',
  ],
])('a slot that is %s', (_, terms, seconds, rows, next) => {
  const { runs, nextSlotAt } = plan(terms, seconds)
  const lines = runs.map((run) => [time(run.dueAt), time(run.missedThrough), run.state, run.reason].filter(Boolean))
  expect([lines.map((line) => line.join(' ')), time(nextSlotAt)]).toEqual([rows, next])
})

test('however the looks fall, each slot is counted once, and a look leaves nothing due', () => {
  const terms = fc.record({ missed: fc.constantFrom('none', 'latest', 'all'), spreadSeconds: fc.constantFrom(0, HOUR) })
  const gaps = fc.array(fc.nat(8 * HOUR), { minLength: 1, maxLength: 6 })
  const property = fc.property(terms, gaps, (policies, gapsInSeconds) => {
    let [seconds, slots, nextSlotAt] = [0, 0, at(0)]
    for (const gap of gapsInSeconds) {
      seconds += gap
      const planned = plan({ ...policies, nextSlotAt }, seconds)
      for (const { scheduledFor, slotCount = 1 } of planned.runs) {
        expect(scheduledFor).toEqual(at(slots * HOUR))
        slots += slotCount
      }
      nextSlotAt = planned.nextSlotAt
      expect([slots, nextSlotAt]).toEqual([Math.floor((seconds + 15) / HOUR) + 1, at(slots * HOUR)])
    }
  })
  fc.assert(property, { seed: 1, numRuns: 100 })
})

test('the days off of an outage each keep their own name', () => {
  const names = { '2027-03-02': 'Fair', '2027-03-03': 'Strike', '2027-03-04': 'Fair', '2027-03-05': 'Fair' }
  const daysOff = new Map([['closed', new Map(Object.entries(names))]])
  const now = new Date('2027-03-06T00:00:00Z')
  const { runs } = planSlots({ ...HOURLY, calendarIds: ['closed'] }, { daysOff }, now, now)
  const excluded = runs.filter(({ reason }) => reason === 'excluded')
  expect(excluded.map(({ detail, slotCount }) => `${detail} ${slotCount}`)).toEqual(['Fair 24', 'Strike 24', 'Fair 48'])
})
