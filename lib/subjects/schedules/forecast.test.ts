import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { DAY, HOUR, later, MINUTE, SECOND } from '@/lib/base/time'
import type { Schedule } from '@/lib/db/client'
import { type Conditions, forecastSlot, resumesAt, stretchesOf } from './forecast'
import { planSlots } from './plan'
import { DEFAULT_POLICIES } from './policies'
import { slotsFor } from './slots'
import { nextRunOf, nextSkipOf } from './upcoming'

const nextSlot = (rhythm, after) => slotsFor(rhythm).next(after)
const slotsOf = (rhythm, ...span) => slotsFor(rhythm).between(...span)

/** A day and a time in March 2027, whose first day is a Monday. */
const at = (dayAndTime: string): Date => new Date(`2027-03-${dayAndTime}Z`)
const shown = (instant?: Date | null) => instant?.toISOString().slice(8, 16) ?? null

// The id's end, 1140, makes a spread of 19 minutes out of an hour.
const DAILY = {
  ...DEFAULT_POLICIES,
  ...{ id: 'id-00000474', workspaceId: 'acme', agentId: 'writer', state: 'active', calendarIds: ['holidays'] },
  ...{ cron: '0 9 * * *', timezone: 'UTC' },
} as Schedule

const daysOff = (...days: string[]): Conditions => ({
  daysOff: new Map([['holidays', new Map(days.map((day) => [`2027-03-${day}`, '']))]]),
})
const freeze = (from: string, until?: string): Conditions => ({
  freezes: new Map([['acme', [{ frozenAt: at(from), frozenUntil: until ? at(until) : null }]]]),
})
const obstacle = (reason, until?: string): Conditions => ({
  obstacles: new Map([['writer', { reason, until: until ? at(until) : null }]]),
})
const stored = (state, slot: string, dueAt = slot): Conditions => ({
  runsAhead: new Map([[DAILY.id, [{ state, reason: null, scheduledFor: at(slot), dueAt: at(dueAt) }]]]),
})
const wait = (until: string, queued?: string): Conditions => ({
  waits: new Map([[DAILY.id, { until: at(until), queuedSlot: queued ? at(queued) : undefined }]]),
})
const paused = (until?: string) => ({ state: 'paused', pausedUntil: until ? at(until) : null })
const SPREAD = { spreadSeconds: 3600 }

test.each([
  ['nothing', {}, {}, null, '01T09:00'],
  ['a spread', SPREAD, {}, null, '01T09:19'],
  ['days off', {}, daysOff('01', '02', '04'), 'excluded', '03T09:00'],
  ['a day off in its own zone', { cron: '0 23 * * *', timezone: 'Pacific/Honolulu' }, daysOff('01'), null, '01T09:00'],
  ['a freeze', {}, freeze('01T07:00'), 'frozen', null],
  ['a freeze that ends at a slot', {}, freeze('01T07:00', '03T09:00'), 'frozen', '03T09:00'],
  ['a freeze on a day off', {}, { ...freeze('01T07:00', '02T00:00'), ...daysOff('01') }, 'excluded', '02T09:00'],
  ['a pause', paused(), {}, 'paused', null],
  ['a pause that ends at a slot', paused('02T09:00'), {}, 'paused', '02T09:00'],
  ['a pause that ends on a day off', paused('02T00:00'), daysOff('02'), 'paused', '03T09:00'],
  ['a pause that outlasts it', { ...paused('05T00:00'), endsAt: at('04T00:00') }, {}, 'paused', null],
  ['a withdrawal', { ...paused('01T08:30'), withdrawnAt: at('01T07:00') }, {}, 'capability_withdrawn', null],
  ['a start date', { startsAt: at('03T09:00') }, {}, 'not_started', '03T09:00'],
  ['an end date', { endsAt: at('01T08:59') }, {}, 'ended', null],
  ['days off until its end', { endsAt: at('02T09:00') }, daysOff('01', '02'), 'excluded', null],
  ['a disabled agent', {}, obstacle('agent_disabled'), 'agent_disabled', null],
  ['a spent budget', {}, obstacle('token_budget', '02T00:00'), 'token_budget', '02T09:00'],
  ['a run that waits for a person', {}, wait('03T10:00'), 'overlap', '04T09:00'],
  ['a wait that expires at a slot', {}, wait('01T09:00'), null, '01T09:00'],
  ['a wait that expires within a spread', SPREAD, wait('03T09:10'), 'overlap', '03T09:19'],
  ['a wait that it may queue behind', {}, wait('03T10:00', '01T09:00'), null, '03T10:00'],
  ['a run made while the clock was ahead', {}, stored('succeeded', '01T09:00'), 'already_run', '02T09:00'],
])("today's slot and the next run, with %s", (_, terms, conditions, reason, next) => {
  const schedule = { ...DAILY, ...terms }
  expect(forecastSlot(schedule, conditions, at('01T09:00')).reason).toBe(reason)
  expect(shown(nextRunOf(schedule, conditions, at('01T08:00'))?.startAt)).toBe(next)
})

test.each([
  ['nothing', {}, {}, '01T09:19'],
  ['an end that has come', { state: 'ended', endsAt: at('01T09:00') }, {}, '01T09:19'],
  ['a freeze that is over by then', {}, freeze('01T09:05', '01T09:10'), '01T09:19'],
  ['a freeze that ends in its catch-up time', {}, freeze('01T09:05', '01T12:00'), '01T12:00'],
  ['a freeze that ends with its catch-up time', {}, freeze('01T09:05', '01T21:19'), '02T09:19'],
  ['a long freeze and no age limit', { missed: 'all' }, freeze('01T09:05', '01T23:00'), '01T23:00'],
  ['a freeze with no end', {}, freeze('01T09:05'), null],
  ['a freeze that held its slot', {}, freeze('01T08:59', '01T09:01'), '02T09:19'],
])('a run that is waiting out its spread, with %s', (_, terms, conditions, next) => {
  const all = { ...stored('planned', '01T09:00', '01T09:19'), ...conditions }
  expect(shown(nextRunOf({ ...DAILY, ...SPREAD, ...terms }, all, at('01T09:06'))?.startAt)).toBe(next)
})

test('the skip that is shown is the next one, or the one whose cause lasts', () => {
  const frozen = freeze('01T07:00', '02T00:00')
  const skips = [{}, frozen, { ...frozen, ...obstacle('agent_disabled') }].map((conditions) =>
    nextSkipOf(DAILY, conditions, at('01T08:00')),
  )
  expect(skips).toMatchObject([
    null,
    { slot: at('01T09:00'), reason: 'frozen' },
    { slot: at('02T09:00'), reason: 'agent_disabled' },
  ])
})

test('a pause has no end of its own after a withdrawal, or beyond the schedule', () => {
  const schedule = { ...DAILY, ...paused('10T00:00') }
  const ends = [{}, { withdrawnAt: at('01T00:00') }, { endsAt: at('09T00:00') }]
  expect(ends.map((terms) => shown(resumesAt({ ...schedule, ...terms })))).toEqual(['10T00:00', null, null])
})

const START = at('26T00:00')
const instants = fc.nat((4 * DAY) / SECOND).map((seconds) => later(START, seconds * SECOND))
const sometimes = fc.option(
  fc.oneof(
    instants,
    fc.nat(96).map((hours) => later(START, hours * HOUR)),
  ),
  { freq: 2 },
)
// Each of these zones but the first changes its clocks on 28 March, and Beirut does so at midnight.
const situations = fc
  .record({
    cron: fc.constantFrom('*/20 * * * *', '30 2 * * *', '0 0,9,23 * * *', '0-2 */6 * * *'),
    timezone: fc.constantFrom('UTC', 'Europe/Paris', 'Asia/Beirut'),
    spreadSeconds: fc.constantFrom(0, 3600),
    missed: fc.constantFrom('latest', 'none', 'all'),
    endsAt: sometimes,
    days: fc.subarray(['26', '27', '28', '29']),
    frozen: fc.array(fc.tuple(instants, fc.nat(DAY)), { maxLength: 2 }),
  })
  .map(({ days, frozen, ...terms }) => {
    const freezes = frozen.map(([frozenAt, lastsMs]) => ({ frozenAt, frozenUntil: later(frozenAt, lastsMs) }))
    return {
      schedule: { ...DAILY, ...terms },
      conditions: { ...daysOff(...days), freezes: new Map([['acme', freezes]]) },
    }
  })
const slotsUpTo = (schedule, through: Date): Date[] => slotsOf(schedule, START, through, Number.POSITIVE_INFINITY)

test('passing over a stretch gives what asking about each slot does', () => {
  const property = fc.property(situations, sometimes, sometimes, (situation, pausedUntil, until) => {
    const schedule = { ...situation.schedule, pausedUntil, state: pausedUntil ? 'paused' : 'active' }
    const obstacles = new Map(until ? [['writer', { reason: 'token_budget', until }]] : [])
    const conditions = { ...situation.conditions, obstacles }
    const end = later(START, 7 * DAY)
    const each = slotsUpTo(schedule, end).map((slot) => forecastSlot(schedule, conditions, slot))
    const reasons = stretchesOf(schedule, conditions, nextSlot(schedule, START), end).flatMap((stretch) =>
      each.filter(({ slot }) => stretch.first <= slot && slot <= stretch.through).map(() => stretch.reason),
    )
    expect(reasons).toEqual(each.map(({ reason }) => reason))
    expect(nextRunOf(schedule, conditions, START)).toEqual(each.find(({ reason }) => !reason) ?? null)
  })
  fc.assert(property, { seed: 1, numRuns: 150 })
})

describe('after an outage', () => {
  function plan(terms, conditions: Conditions, from: string, now: string): string[] {
    const { runs } = planSlots({ ...DAILY, ...terms, nextSlotAt: at(from) }, conditions, at(now), at(now))
    return runs.map(({ scheduledFor, missedThrough, slotCount = 1, state, reason }) =>
      [shown(scheduledFor), shown(missedThrough), slotCount, reason ?? state].filter(Boolean).join(' '),
    )
  }

  test('days off and freezes keep their own reasons, and each stretch its count', () => {
    const conditions = { ...daysOff('06', '07'), ...freeze('20T12:00', '20T12:03') }
    expect(plan({ cron: '* * * * *' }, conditions, '01T00:00', '31T00:00:30')).toEqual([
      '01T00:00 05T23:59 7200 missed',
      '06T00:00 07T23:59 2880 excluded',
      '08T00:00 20T12:00 18001 missed',
      '20T12:01 1 frozen',
      '20T12:02 1 frozen',
      '20T12:03 30T23:59 15117 missed',
      '31T00:00 1 planned',
    ])
  })

  test('days off take no place in a backlog', () => {
    const runs = plan({ cron: '*/10 * * * *', missed: 'all' }, daysOff('02'), '01T00:00', '02T23:55')
    expect(runs.slice(0, 3)).toEqual([
      '01T00:00 01T07:10 44 missed',
      '02T00:00 02T23:50 144 excluded',
      '01T07:20 1 queued',
    ])
    expect(runs).toHaveLength(102)
  })

  test('every slot is in exactly one row, under the reason that its forecast gives', () => {
    const property = fc.property(situations, instants, ({ schedule, conditions }, now) => {
      const through = later(now, 15 * SECOND)
      const slots = slotsUpTo(schedule, through)
      const planned = planSlots({ ...schedule, nextSlotAt: nextSlot(schedule, START) }, conditions, now, through)
      const covered = planned.runs.flatMap(({ scheduledFor, missedThrough, slotCount = 1, reason }) => {
        const own = slots.filter((slot) => scheduledFor <= slot && slot <= (missedThrough ?? scheduledFor))
        expect(own).toHaveLength(slotCount)
        for (const slot of own.filter((each) => each < later(now, -MINUTE))) {
          const foreseen = forecastSlot(schedule, conditions, slot).reason
          const isAsked = [reason, foreseen].some((each) => each === 'excluded' || each === 'frozen')
          if (isAsked) expect(reason).toBe(foreseen)
        }
        return own
      })
      expect(covered.sort((one, other) => one - other)).toEqual(slots)
      expect(planned.nextSlotAt).toEqual(nextSlot(schedule, through))
    })
    fc.assert(property, { seed: 1, numRuns: 150 })
  })
})
