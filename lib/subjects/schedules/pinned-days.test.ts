import { xor } from 'es-toolkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DAY, HOUR } from '@/lib/base/time'
import { slotsOf } from '@/lib/timing/slots'
import { pinsAfter, withPins } from './pinned-days'

const [START, END] = [new Date('2027-03-01'), new Date('2027-05-01')]
const among = (days) => (day) => days.includes(day)
const slotsIn = (timing, days, through = END) =>
  slotsOf(timing, withPins(among(days), timing.pinnedDays)).between(START, through)
const changed = (timing, was, is, now) => ({
  ...timing,
  pinnedDays: pinsAfter(timing, { days: xor<string>(was, is).sort(), was: among(was), is: among(is) }, START, now),
})

// 5 March is a Friday.
test.each([
  ['removed before its slot ran early', '5 3 *', 'before', ['05'], [], '04T08', ['05']],
  ['removed after its slot ran early', '5 3 *', 'before', ['05'], [], '04T10', ['04']],
  ['added after the day before it', '5 3 *', 'before', [], ['05'], '04T10', ['05']],
  ['removed before its slot was put off', '5 3 *', 'after', ['05'], [], '05T08', ['05']],
  ['removed after its slot was put off', '5 3 *', 'after', ['05'], [], '05T10', ['08']],
  ['added before its slot ran', '5 3 *', 'after', [], ['05'], '05T08', ['08']],
  ['added after its slot ran', '5 3 *', 'after', [], ['05'], '05T10', ['05']],
  ['added after the third working day', '3WD 3 *', 'skip', [], ['01'], '03T10', ['03']],
  ['removed after the last working day', 'LWD 3 *', 'skip', ['31'], [], '30T10', ['30']],
  ['removed beside a day with its own slot', '4,5 3 *', 'before', ['05'], [], '04T10', ['04', '05']],
])('a day off that is %s', (_, fields, onDayOff, was, is, now, due) => {
  const inMarch = (days) => days.map((day) => `2027-03-${day}`)
  const timing = { cron: `0 9 ${fields}`, timezone: 'UTC', onDayOff, pinnedDays: [] }
  const after = changed(timing, inMarch(was), inMarch(is), new Date(`2027-03-${now}:00Z`))
  expect(slotsIn(after, inMarch(is))).toEqual(inMarch(due).map((day) => new Date(`${day}T09:00Z`)))
})

test('no changes to a calendar alter the past, or give a monthly schedule more or fewer slots', () => {
  const day = fc.integer({ min: 5, max: 20 }).map((days) => new Date(+START + days * DAY).toISOString().slice(0, 10))
  const change = fc.tuple(fc.uniqueArray(day, { maxLength: 6 }), fc.integer({ min: 1, max: 150 }))
  const timings = fc.record({
    cron: fc.constantFrom('0 9 12 3 *', '30 23 14 3 *', '0 0 8WD 3 *'),
    timezone: fc.constantFrom('America/New_York', 'Pacific/Auckland'),
    onDayOff: fc.constantFrom('before', 'after'),
  })
  fc.assert(
    fc.property(timings, fc.array(change, { maxLength: 6 }), (first, changes) => {
      let [timing, was, now] = [{ ...first, pinnedDays: [] } as ReturnType<typeof changed>, [] as string[], START]
      for (const [is, hours] of changes) {
        now = new Date(+now + hours * HOUR)
        const past = slotsIn(timing, was, now)
        timing = changed(timing, was, is, now)
        was = is
        expect(slotsIn(timing, is, now)).toEqual(past)
        expect(slotsIn(timing, is)).toHaveLength(1)
      }
    }),
    { seed: 1, numRuns: 150 },
  )
})
