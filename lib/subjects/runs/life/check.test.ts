import { expect, test } from 'vitest'
import { at, outcomeOf, patched, runRow } from '@/test/run-rows'
import { failure } from '@/test/scripted-agent'
import { afterCheck, wantsStop } from './check'
import { afterReport, deadlineOf, nextCheck } from './report'
import { askToStop } from './stop'

const RUNNING = runRow({ state: 'running', confirmed: true, attemptCount: 1, startedAt: at(0), timeoutSeconds: 600 })
const TIMED_OUT = { state: 'timed_out', reason: 'timeout', stopReason: 'timeout', stopSent: true }
const DOWN = failure('agent_unreachable', false)
const REFUSED = { kind: 'refused', message: 'No' }
const says = (status) => ({ kind: 'accepted', report: { status } })

function checked(run, check, seconds) {
  const whole = { at: at(seconds), syncInput: null, canSync: true, canStop: true, ...check }
  return patched(run, afterCheck(run, whole, at(seconds)))
}

test.each([
  ['still running', {}, { sync: says('running') }, 599, 'running', true],
  ['awaiting a person', {}, { sync: says('awaiting') }, 600, 'running awaiting', true],
  ['ended, even past its timeout', {}, { sync: says('succeeded') }, 900, 'succeeded', false],
  ['failed', {}, { sync: says('failed') }, 10, 'failed job_failed', false],
  ['cancelled', {}, { sync: says('cancelled') }, 10, 'cancelled cancelled_by_agent', false],
  ['stopped', { stopReason: 'stopped' }, { stop: says('cancelled') }, 10, 'cancelled stopped', false],
  ['running at its timeout', {}, { sync: says('running') }, 600, 'timed_out timeout', true],
  ['running, in an answer that was stored late', {}, { sync: says('running'), at: at(599) }, 700, 'running', true],
  ['unknown to its agent twice', { failedChecks: 1 }, { sync: REFUSED }, 10, 'running', true],
  ['unknown to its agent three times', { failedChecks: 2 }, { sync: REFUSED }, 10, 'unknown job_lost', false],
  ['out of reach', { failedChecks: 9 }, { sync: DOWN }, 599, 'running', true],
  ['impossible to ask, at its timeout', {}, { canSync: false }, 600, 'unknown not_followed', true],
  ['running after its timeout', TIMED_OUT, { sync: says('running') }, 700, 'timed_out timeout', true],
  ['ended after its timeout', TIMED_OUT, { sync: says('succeeded') }, 700, 'timed_out timeout', false],
  ['gone after its timeout', { ...TIMED_OUT, failedChecks: 2 }, { sync: DOWN }, 700, 'timed_out timeout', false],
])('a job that is found %s', (_, columns, check, seconds, outcome, open) => {
  const run = checked({ ...RUNNING, ...columns }, check, seconds)
  expect([outcomeOf(run), run.open, run.checkAt !== null]).toEqual([outcome, open, open])
})

test('a stop is asked for at once, and then at every check until the agent accepts it', () => {
  let run = patched(RUNNING, askToStop(RUNNING, 'stopped', at(100)))
  expect(run.checkAt).toEqual(at(100))
  for (const stop of [DOWN, DOWN, DOWN, REFUSED]) run = checked(run, { stop, sync: says('running') }, 100)
  expect(wantsStop(run)).toBe(true)
  expect(run).toMatchObject({ stopFailure: 'refused', stopDetail: 'No', checkAt: at(130) })
  run = checked(run, { stop: says('running') }, 130)
  expect([wantsStop(run), run.stopFailure]).toEqual([false, null])
})

test('a job whose agent was out of reach frees its schedule, and is still asked to stop for a day', () => {
  const asked = { ...RUNNING, ...TIMED_OUT, stopSent: false, failedChecks: 2, finishedAt: at(600) }
  const closed = checked(asked, { stop: DOWN, sync: DOWN }, 700)
  expect(closed).toMatchObject({ state: 'timed_out', open: false, checkAt: at(730) })
  expect(checked(closed, { stop: DOWN }, 3600).checkAt).toEqual(at(3900))
  expect(checked(closed, { stop: DOWN }, 600 + 86_400).checkAt).toBeNull()
  expect(checked(closed, { stop: REFUSED }, 730).checkAt).toBeNull()
  expect(checked(closed, { canStop: false }, 730).checkAt).toBeNull()
  const stopped = checked(closed, { stop: says('cancelled') }, 730)
  expect(stopped).toMatchObject({ state: 'timed_out', open: false, stopSent: true, checkAt: null })
  // An owner released it while the check was under way.
  expect(checked({ ...closed, checkAt: null }, { stop: DOWN }, 730).checkAt).toBeNull()
})

test.each([
  ['young', {}, 0, 2],
  ['older', {}, 10, 20],
  ['old', {}, 100, 130],
  ['near its timeout', {}, 590, 600],
  ['near its next slot', { nextDueAt: at(120) }, 100, 108],
  ['to be synced', { syncInput: {} }, 100, 100],
])('the next check of a job that is %s', (_, columns, seconds, next) => {
  expect(nextCheck({ ...RUNNING, ...columns }, at(seconds))).toEqual(at(next))
})

test('the time in which a job awaited a person is added to its timeout', () => {
  const awaiting = patched(RUNNING, afterReport(RUNNING, { status: 'awaiting' }, at(100)))
  expect(deadlineOf(patched(awaiting, afterReport(awaiting, { status: 'running' }, at(1100))))).toEqual(at(1600))
})

test.each([
  ['succeeded', { status: 'failed', cost: 1 }, {}],
  ['failed', { status: 'succeeded', cost: 3 }, { cost: 3 }],
  ['cancelled', { status: 'running' }, {}],
])('a run that has %s takes nothing from a late report but a higher cost', (state, report, patch) => {
  expect(afterReport({ ...RUNNING, state, open: false, cost: 2 }, report, at(100))).toEqual(patch)
})
