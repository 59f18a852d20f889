import fc from 'fast-check'
import { expect, test } from 'vitest'
import { at, outcomeOf, patched, runRow } from '@/test/run-rows'
import { failure } from '@/test/scripted-agent'
import { afterStartAnswer, afterUnsentAttempt, beginAttempt, halt, nextAttempt } from './attempt'
import { afterCheck } from './check'
import { afterReport } from './report'

const ADMITTED = runRow({ state: 'starting', retryUntil: at(1800), timeoutSeconds: 600 })
const SENT = patched(ADMITTED, beginAttempt(0, at(0)))
const CLEAR = { obstacle: null, hasRoom: true, repeatable: true }

const UNREACHABLE = failure('agent_unreachable', false)
const HTTP_500 = failure('agent_error', true)
const HTTP_504 = failure('no_answer', true)
const FINAL = failure('address_refused', false, false)
const REFUSED = { kind: 'refused', message: 'No' }
const says = (status) => ({ kind: 'accepted', report: { status } })

const answered = (answer, run = SENT) => patched(run, afterStartAnswer(run, run.attemptCount, answer, at(0)).patch)
const repeated = (answer, run = SENT) =>
  patched(answered(answer, run), nextAttempt(answered(answer, run), CLEAR, at(1)).patch)
const THIRD = repeated(HTTP_500, repeated(HTTP_500))

/** Plays a run to its end, against an agent that gives these answers to starts, the last again and again. */
function play(answers, sync, conditions = CLEAR) {
  let run = ADMITTED
  const sentAt = []
  for (let now = at(0); run.open; ) {
    const sending = run.state === 'starting'
    const check = { at: now, sync, syncInput: null, canSync: true, canStop: false }
    let decision = sending ? nextAttempt(run, conditions, now) : { patch: afterCheck(run, check, now) }
    run = patched(run, decision.patch)
    if (run.attemptAt) {
      const answer = answers[sentAt.length] ?? answers.at(-1)
      sentAt.push((now - at(0)) / 1000)
      decision = afterStartAnswer(run, run.attemptCount, answer, now)
      run = patched(run, decision.patch)
    }
    now = decision.deliverAt ?? run.checkAt
    if (run.open) expect(now.getTime(), 'the next look at an open run').toBeLessThan(at(3600).getTime())
  }
  return { run, sentAt }
}

test.each([
  ['an end', SENT, says('succeeded'), 'succeeded', false],
  ['a running job', SENT, says('running'), 'running', false],
  ['a refusal', SENT, REFUSED, 'failed refused', false],
  ['a failure that will not pass', SENT, FINAL, 'failed address_refused', true],
  ['no connection', SENT, UNREACHABLE, 'starting agent_unreachable', true],
  ['an error', SENT, HTTP_500, 'starting agent_error', false],
  ['a third error', THIRD, HTTP_500, 'starting agent_error', true],
  ['silence', SENT, HTTP_504, 'starting no_answer', false],
  ['a refusal after no connection', repeated(UNREACHABLE), REFUSED, 'failed refused', false],
  ['a refusal after silence', repeated(HTTP_504), REFUSED, 'running unconfirmed', false],
  ['no connection after silence', repeated(HTTP_504), UNREACHABLE, 'starting agent_unreachable', false],
  ['no connection after a pause', { ...SENT, haltedBy: 'paused' }, UNREACHABLE, 'cancelled paused', true],
  ['an error after a pause', { ...SENT, haltedBy: 'paused' }, HTTP_500, 'running unconfirmed', false],
])('a start that is answered with %s', (_, sent, answer, outcome, placeFreed) => {
  const run = answered(answer, sent)
  expect([outcomeOf(run), run.placeFreed]).toEqual([outcome, placeFreed])
})

test("an earlier attempt's failure changes nothing, but its success counts", () => {
  expect(afterStartAnswer(repeated(HTTP_504), 1, REFUSED, at(2))).toEqual({ patch: {} })
  expect(afterStartAnswer(repeated(HTTP_504), 1, says('succeeded'), at(2)).patch.state).toBe('succeeded')
})

test.each([
  ['a first one', ADMITTED, {}, 0, 'sent'],
  ['a first one after its catch-up time', ADMITTED, {}, 1861, 'skipped missed'],
  ['a first one in a freeze', ADMITTED, { obstacle: 'frozen' }, 0, 'queued frozen'],
  ['a retry', answered(UNREACHABLE), { repeatable: false }, 1, 'sent'],
  ['a retry in a freeze', answered(UNREACHABLE), { obstacle: 'frozen' }, 1, 'starting agent_unreachable'],
  ['a retry of a disabled agent', answered(UNREACHABLE), { obstacle: 'agent_disabled' }, 1, 'cancelled agent_disabled'],
  ['a retry that has lost its place', answered(HTTP_500, THIRD), { hasRoom: false }, 1, 'queued no_capacity'],
  ['a retry that has kept its place', answered(HTTP_504), { hasRoom: false }, 1, 'sent'],
  ['a retry that an outage put past its timeout', answered(UNREACHABLE), {}, 661, 'failed agent_unreachable'],
  ['a repeat with no promise to honour its key', answered(HTTP_500), { repeatable: false }, 1, 'running unconfirmed'],
  ['one that a crash cut off', SENT, {}, 20, 'sent'],
  ['one that a crash cut off, with no such promise', SENT, { repeatable: false }, 20, 'running unconfirmed'],
  ['one that never left', patched(SENT, afterUnsentAttempt(SENT, 1, at(0)).patch), { repeatable: false }, 1, 'sent'],
])('an attempt that is due: %s', (_, run, conditions, seconds, outcome) => {
  const next = patched(run, nextAttempt(run, { ...CLEAR, ...conditions }, at(seconds)).patch)
  expect(next.attemptCount > run.attemptCount ? 'sent' : outcomeOf(next)).toBe(outcome)
})

test.each([
  ['that has not been sent', ADMITTED, 'cancelled paused'],
  ['that awaits its answer', SENT, 'starting'],
  ['that cannot have arrived', answered(UNREACHABLE), 'cancelled paused'],
  ['that may have arrived', answered(HTTP_500), 'running unconfirmed'],
  ['that is running', answered(says('running')), 'running'],
])('a pause meets a run %s', (_, run, outcome) => {
  expect(outcomeOf(patched(run, halt(run, 'paused', at(1))))).toBe(outcome)
})

test('retries back off to a minute, and the last is made at the timeout', () => {
  const { run, sentAt } = play([UNREACHABLE], UNREACHABLE)
  expect(sentAt).toEqual([0, 1, 3, 7, 15, 31, 63, 123, 183, 243, 303, 363, 423, 483, 543, 600])
  expect(run).toMatchObject({ state: 'failed', reason: 'agent_unreachable', startedAt: null })
})

test.each([
  ['504 and failing syncs', [HTTP_504], HTTP_504],
  ['504 and syncs that know no job', [HTTP_504], REFUSED],
  ['504 and then "busy"', [HTTP_504, REFUSED], REFUSED],
  ['500 and failing syncs', [HTTP_500], HTTP_500],
])('a start that gets %s ends as unknown, with a start time, and a later success counts', (_, answers, sync) => {
  const { run } = play(answers, sync)
  expect(run).toMatchObject({ state: 'unknown', reason: 'unconfirmed', startedAt: expect.any(Date) })
  expect(afterReport(run, { status: 'succeeded' }, at(5000))).toMatchObject({ state: 'succeeded', reason: null })
})

test('whatever the answers, a start ends, is repeated only with a promise, and fails only if no job can exist', () => {
  const failures = fc.constantFrom(UNREACHABLE, HTTP_500, HTTP_504, FINAL, REFUSED)
  const property = fc.property(
    fc.array(failures, { minLength: 1 }),
    failures,
    fc.boolean(),
    (all, sync, repeatable) => {
      const { run, sentAt } = play(all, sync, { ...CLEAR, repeatable })
      const given = sentAt.map((_, index) => all[index] ?? all.at(-1))
      const doubt = given.findIndex(({ mayHaveArrived }) => mayHaveArrived)
      expect(sentAt.at(-1)).toBeLessThanOrEqual(600)
      if (!repeatable && doubt >= 0) expect(given).toHaveLength(doubt + 1)
      const mayBeAtWork = given.includes(HTTP_504) || given.includes(REFUSED)
      expect(run.state).toBe(doubt < 0 || (sync === REFUSED && !mayBeAtWork) ? 'failed' : 'unknown')
    },
  )
  fc.assert(property, { seed: 1, numRuns: 300 })
})
