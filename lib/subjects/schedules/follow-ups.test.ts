import { expect, test } from 'vitest'
import { planFollowUps } from './follow-ups'
import { DEFAULT_POLICIES } from './policies'
import { reasonToSkipAfter } from './upstream-endings'

const NOW = new Date('2027-03-01T09:00:00Z')
const FOLLOWER = { ...DEFAULT_POLICIES, id: '0'.repeat(8), after: 'first', timezone: 'UTC', state: 'active' }
const SUCCESS = { upstreamId: 'first', runId: 'run', endedAt: NOW, reason: null }
const FACTS = { mayRead: true, unfinished: 0, slotsMs: [] }
const daysOff = new Map([['closed', new Map([['2027-03-01', '']])]])

const plan = (schedule, facts, endings) =>
  planFollowUps({ ...FOLLOWER, ...schedule }, { ...FACTS, ...facts }, endings, { daysOff }, NOW)

test.each([
  ['succeeded', null, null],
  ['timed_out', 'timeout', 'upstream_failed'],
  ['unknown', 'job_lost', 'upstream_failed'],
  ['cancelled', 'stopped', 'upstream_skipped'],
  ['skipped', 'upstream_failed', 'upstream_skipped'],
  ['skipped', 'excluded', 'upstream_day_off'],
])('after a run that is %s for %s, the reason to skip is %s', (state, reason, expected) => {
  expect(reasonToSkipAfter({ state, reason })).toBe(expected)
})

test.each([
  ['nothing in the way', {}, {}, ['planned', 'planned']],
  ['its own day off', { calendarIds: ['closed'] }, {}, ['excluded', 'excluded']],
  ['room for one more', {}, { unfinished: 99 }, ['planned', 'overlap']],
  ['no right to read', {}, { mayRead: false }, ['upstream_hidden', 'upstream_hidden']],
  ['a pause', { state: 'paused' }, {}, []],
  ['a start still to come', { startsAt: new Date('2028-01-01') }, {}, []],
  ['another schedule to follow by now', { after: 'second' }, {}, []],
])('two successes, with %s', (_, schedule, facts, expected) => {
  expect(plan(schedule, facts, [SUCCESS, SUCCESS]).map(({ state, reason }) => reason ?? state)).toEqual(expected)
})

test('ends in the same millisecond get slots of their own, in order and never in the future', () => {
  const runs = plan({}, { slotsMs: [NOW.getTime() - 1] }, [SUCCESS, SUCCESS])
  expect(runs.map(({ scheduledFor }) => scheduledFor - NOW)).toEqual([-2, 0])
})
