import { Cron } from 'croner'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { DAY, HOUR, MINUTE } from '@/lib/base/time'
import cases from '@/lib/cron/fixtures/runs.json'
import { readCron } from '@/lib/cron/read'
import { slotsOf } from './slots'

const nextRun = (timing, after) => slotsOf(timing).next(after)
const nextRuns = (timing, after, count) => slotsOf(timing).following(after, count)
const countRuns = (timing, ...span) => slotsOf(timing).count(...span)
const lastRuns = (timing, ...span) => slotsOf(timing).last(...span)
const runsBetween = (timing, ...span) => slotsOf(timing).between(...span)

const iso = (runs) => runs.map((run) => run.toISOString())

test.each(cases)('$cron in $timezone: $note', ({ cron, timezone, after, next }) => {
  const start = new Date(after)
  expect(iso(nextRuns(readCron(cron, timezone, start), start, 5))).toEqual(next)
})

test('counting runs gives what listing them does, across clock changes', () => {
  for (const { cron, timezone, after, next } of cases) {
    const start = new Date(after)
    const timing = readCron(cron, timezone, start)
    const ends = next.flatMap((run) => [new Date(Date.parse(run) - 1), new Date(run)])
    expect(
      ends.map((end) => countRuns(timing, start, end)),
      `${cron} ${timezone}`,
    ).toEqual([0, 1, 1, 2, 2, 3, 3, 4, 4, 5])
  }
  const everyMinute = { cron: '* * * * *', timezone: 'Europe/Paris' }
  expect(countRuns(everyMinute, new Date('2027-01-01'), new Date('2028-01-01'))).toBe(365 * 1440)
})

test('a run is strictly after the instant, to the millisecond', () => {
  const timing = { cron: '0 9 * * *', timezone: 'UTC' }
  expect(nextRun(timing, new Date('2027-05-01T08:59:59.999Z'))).toEqual(new Date('2027-05-01T09:00Z'))
  expect(nextRun(timing, new Date('2027-05-01T09:00Z'))).toEqual(new Date('2027-05-02T09:00Z'))
})

test('a timing that never fires has no next run', () => {
  expect(nextRuns({ cron: '0 0 30 2 *', timezone: 'UTC' }, new Date(0), 3)).toEqual([])
})

test('the last runs of a century of minutes are found without walking it', () => {
  const runs = lastRuns({ cron: '* * * * *', timezone: 'Europe/Paris' }, new Date(0), new Date('2070-01-01T00:00Z'), 2)
  expect(iso(runs)).toEqual(['2069-12-31T23:59:00.000Z', '2070-01-01T00:00:00.000Z'])
})

describe('against a walk through real time, minute by minute', () => {
  const CHANGES = [
    ['Europe/Paris', '2027-03-28T01:00Z'],
    ['Europe/Paris', '2027-10-31T01:00Z'],
    ['America/Santiago', '2027-04-04T03:00Z'],
    ['America/Nuuk', '2027-03-28T01:00Z'],
    ['Australia/Lord_Howe', '2027-04-03T15:00Z'],
    ['Australia/Lord_Howe', '2027-10-02T15:30Z'],
    ['America/St_Johns', '2010-11-07T02:31Z'],
    ['Pacific/Apia', '2011-12-30T10:00Z'],
  ]

  const stretches = CHANGES.map(([timezone, change]) => {
    const clock = new Intl.DateTimeFormat('sv-SE', { timeZone: timezone, dateStyle: 'short', timeStyle: 'short' })
    const minutes = Array.from({ length: (2 * DAY) / MINUTE }, (_, index) => {
      const instant = Date.parse(change) - DAY + index * MINUTE
      return { instant, wall: Date.parse(`${clock.format(instant).replace(' ', 'T')}Z`) }
    })
    return { timezone, minutes }
  })

  function field(values, size) {
    const listed = fc.uniqueArray(fc.constantFrom(...values), { minLength: 1 })
    return fc.oneof(
      listed.map((list) => ({ text: list.join(), has: (value) => list.includes(value) })),
      fc.integer({ min: 1, max: size }).map((step) => ({ text: `*/${step}`, has: (value) => value % step === 0 })),
    )
  }

  function expectedRuns(minutes, minute, hour) {
    const matches = (wall) => minute.has((wall / MINUTE) % 60) && hour.has(Math.floor(wall / HOUR) % 24)
    if (`${minute.text}${hour.text}`.includes('*')) return minutes.filter(({ wall }) => matches(wall))
    let reached = minutes[0].wall - MINUTE
    return minutes.filter(({ wall }) => {
      let due = false
      while (reached < wall) {
        reached += MINUTE
        due ||= matches(reached)
      }
      return due
    })
  }

  test('every way of asking gives the same runs around a clock change', () => {
    const place = fc.oneof(fc.nat(2800), fc.integer({ min: 1370, max: 1510 }), fc.constantFrom(1439, 1440))
    const fields = [field([0, 1, 15, 30, 59], 60), field([0, 1, 2, 3, 12, 23], 24)]
    const property = fc.property(fc.constantFrom(...stretches), ...fields, place, (stretch, minute, hour, index) => {
      const after = new Date(stretch.minutes[index].instant)
      const through = new Date(stretch.minutes.at(-1).instant)
      const timing = readCron(`${minute.text} ${hour.text} * * *`, stretch.timezone, after)
      const expected = expectedRuns(stretch.minutes, minute, hour)
        .map(({ instant }) => new Date(instant))
        .filter((run) => run > after)
      expect(iso(runsBetween(timing, after, through, 5000))).toEqual(iso(expected))
      expect(iso(nextRuns(timing, after, expected.length))).toEqual(iso(expected))
      expect(iso(lastRuns(timing, after, through, 3))).toEqual(iso(expected.slice(-3)))
    })
    fc.assert(property, { seed: 1, numRuns: 400 })
  })
})

test('days and months fall as croner has them', () => {
  const days = fc.constantFrom('*', '1', '13,28', 'L', '15,L', '*/3', '10-20/5')
  const months = fc.constantFrom('*', 'FEB', '*/5', '3-9')
  const weekdays = fc.constantFrom('*', 'MON-FRI', '7', '5L', 'TUE#2', '1#1,3#5', '*/3')
  const instants = fc.date({ min: new Date('2020-01-01'), max: new Date('2100-12-31'), noInvalidDate: true })
  const property = fc.property(days, months, weekdays, instants, (day, month, weekday, after) => {
    const cron = `30 9 ${day} ${month} ${weekday}`
    const expected = new Cron(cron, { utcOffset: 0, mode: '5-part' }).nextRuns(8, after)
    expect(iso(nextRuns(readCron(cron, 'UTC', after), after, 8))).toEqual(iso(expected))
  })
  fc.assert(property, { seed: 2, numRuns: 300 })
})

test.each([
  ['* * * * *', 1440, 1440, 60],
  ['*/45 * * * *', 48, 48, 15 * 60],
  ['0 1,23 * * *', 2, 2, 2 * 3600],
  ['0 9,17 * * MON', 2 / 7, 2, 8 * 3600],
  ['0 9 1 * *', 12 / 365, 1, 28 * 86_400],
  ['0 0 29 2 *', 1 / 1461, 1, 1461 * 86_400],
])('the pace of %s', (cron, average, most, gap) => {
  const pace = slotsOf({ cron, timezone: 'Europe/Paris' }).pace(new Date('2027-01-01T00:00Z'))
  expect(pace).toEqual({ average: expect.closeTo(average, 3), most, shortestGapMs: gap * 1000 })
})
