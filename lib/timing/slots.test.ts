import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { DAY, HOUR, MINUTE } from '@/lib/base/time'
import { slotsOf } from './slots'

const iso = (slots) => slots.map((slot) => new Date(slot).toISOString())
const dayOf = (wall) => Math.floor(wall / DAY)
const dateOf = (day) => new Date(day * DAY).toISOString().slice(0, 10)

describe('against a walk through real time, minute by minute', () => {
  const DAYS = 16
  /** Some of these change on a working day, and some at midnight or by half an hour. */
  const stretches = [
    ['Europe/Paris', '2027-03-28T01:00Z'],
    ['America/New_York', '2027-11-07T06:00Z'],
    ['America/Santiago', '2027-09-05T04:00Z'],
    ['Africa/Cairo', '2027-04-29T22:00Z'],
    ['Africa/Cairo', '2027-10-28T21:00Z'],
    ['Australia/Lord_Howe', '2027-04-03T15:00Z'],
  ].map(([timezone, change]) => {
    const clock = new Intl.DateTimeFormat('sv-SE', { timeZone: timezone, dateStyle: 'short', timeStyle: 'short' })
    const first = Date.parse(change) - (DAYS / 2) * DAY
    // These zones change their clocks on a half hour, so one look-up serves for thirty minutes.
    const walls = Array.from({ length: DAYS * 48 }, (_, index) =>
      Date.parse(`${clock.format(first + index * 30 * MINUTE).replace(' ', 'T')}Z`),
    ).flatMap((wall) => Array.from({ length: 30 }, (_, minute) => wall + minute * MINUTE))
    // The first minute at which the clocks have reached each wall time.
    const reached = new Map()
    let next = walls[0]
    walls.forEach((wall, index) => {
      for (; next <= wall; next += MINUTE) reached.set(next, first + index * MINUTE)
    })
    return { timezone, first, walls, reached }
  })

  /** Each kind gives its slots as wall times, and as instants where a wall time does not settle it. */
  const elapsed = fc.constantFrom(50, 90, 360, 1440, 2160).map((minutes) => ({ first, walls }, start) => ({
    timing: { every: `${minutes}m`, startsAt: new Date(first + start * MINUTE) },
    due: walls.flatMap((wall, index) =>
      index >= start && (index - start) % minutes === 0 ? { wall, instant: first + index * MINUTE } : [],
    ),
  }))
  const wholeDays = fc
    .constantFrom(['1d', 1], ['3d', 3], ['1w', 7])
    .map(([every, days]) => ({ first, walls, reached }, start) => ({
      timing: { every, startsAt: new Date(first + start * MINUTE) },
      due: [...reached.keys()]
        .filter((wall) => wall >= walls[start] && (wall - walls[start]) % (days * DAY) === 0)
        .map((wall) => ({ wall, instant: wall === walls[start] ? first + start * MINUTE : undefined })),
    }))
  const once = fc.constant(({ first, walls }, start) => ({
    timing: { at: new Date(first + start * MINUTE) },
    due: [{ wall: walls[start], instant: first + start * MINUTE }],
  }))
  const cron = fc.tuple(fc.constantFrom(0, 2, 23), fc.nat(6)).map(([hour, weekday]) => ({ reached }) => ({
    timing: { cron: `30 ${hour} * * ${weekday},0` },
    due: [...reached.keys()]
      .filter((wall) => wall % DAY === hour * HOUR + 30 * MINUTE && [weekday, 0].includes(new Date(wall).getUTCDay()))
      .map((wall) => ({ wall })),
  }))

  test('every way of asking gives the same slots, moved or not', () => {
    // Starts fall at any time, and often at the time of day of the change or on the change itself.
    const starts = fc.oneof(
      fc.nat(9 * 1440),
      fc.tuple(fc.nat(7), fc.integer({ min: -70, max: 70 })).map(([day, near]) => (day + 1) * 1440 + near),
    )
    const property = fc.property(
      fc.constantFrom(...stretches),
      fc.oneof(elapsed, wholeDays, once, cron),
      starts,
      fc.constantFrom('skip', 'before', 'after'),
      fc.uniqueArray(fc.integer({ min: 5, max: 11 }), { maxLength: 3 }),
      fc.integer({ min: 4 * 1440, max: 9 * 1440 }),
      (stretch, kind, start, onDayOff, offDays, asked) => {
        const { timezone, first, walls, reached } = stretch
        const { timing, due } = kind(stretch, start)
        const off = offDays.map((day) => dateOf(dayOf(walls[0]) + day))
        const isWorked = (wall) => new Date(wall).getUTCDay() % 6 !== 0 && !off.includes(dateOf(dayOf(wall)))
        const instants = due.map(({ wall, instant }) => {
          let moved = wall
          while (onDayOff !== 'skip' && !isWorked(moved)) moved += onDayOff === 'before' ? -DAY : DAY
          return (moved === wall && instant) || reached.get(moved)
        })
        const [after, through] = [new Date(first + asked * MINUTE), new Date(first + 11 * DAY)]
        const expected = [...new Set(instants)]
          .filter((slot) => slot > after && slot <= through && slot >= (timing.startsAt ?? 0))
          .sort((one, other) => one - other)

        const slots = slotsOf({ ...timing, timezone, onDayOff }, (day) => off.includes(day))
        expect(iso(slots.between(after, through))).toEqual(iso(expected))
        expect(iso(slots.following(after, Math.min(4, expected.length)))).toEqual(iso(expected.slice(0, 4)))
        expect(iso(slots.last(after, through, 3))).toEqual(iso(expected.slice(-3)))
        expect(slots.count(after, through)).toBe(expected.length)
      },
    )
    fc.assert(property, { seed: 1, numRuns: 400 })
  })
})

const HOLIDAYS = ['2027-01-01', '2027-05-31']

test.each([
  ['LW', 'skip', '01-29 02-26 03-31 04-30 05-31'],
  ['15W', 'skip', '01-15 02-15 03-15 04-15 05-14'],
  ['1W', 'skip', '01-01 02-01 03-01 04-01 05-03'],
  ['31W', 'skip', '01-29 03-31 05-31 07-30 08-31'],
  ['LWD', 'skip', '01-29 02-26 03-31 04-30 05-28'],
  ['3WD', 'skip', '01-06 02-03 03-03 04-05 05-05'],
  ['L', 'before', '01-29 02-26 03-31 04-30 05-28'],
  ['LW', 'after', '01-29 02-26 03-31 04-30 06-01'],
  ['1,2,3', 'after', '01-04 02-01 02-02 02-03 03-01'],
])('day %s, with %s on a day off', (day, onDayOff, expected) => {
  const slots = slotsOf({ cron: `0 9 ${day} * *`, timezone: 'UTC', onDayOff }, (date) => HOLIDAYS.includes(date))
  const dates = iso(slots.following(new Date('2027-01-01'), 5)).map((slot) => slot.slice(5, 10))
  expect(dates.join(' ')).toBe(expected)
})

test('an interval has not drifted after a century, and knows its pace', () => {
  const timing = { every: '90m', startsAt: new Date('2027-01-01T00:00:07.250Z'), timezone: 'Europe/Paris' }
  const now = new Date('2027-01-01')
  expect(slotsOf(timing).next(new Date('2127-01-01T01:00Z'))).toEqual(new Date('2127-01-01T01:30:07.250Z'))
  expect(slotsOf(timing).pace(now)).toEqual({ average: 16, most: 16, shortestGapMs: 90 * MINUTE })
  expect(slotsOf({ ...timing, every: '1d', onDayOff: 'after' }).pace(now).average).toBeCloseTo(5 / 7)
})
