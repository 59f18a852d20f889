import { expect, test } from 'vitest'
import { at, outcomeOf, patched, runRow } from '@/test/run-rows'
import { afterCheck } from './check'
import { afterLoad, afterLoadRound, byPreference, chooseResult } from './outputs'
import { afterReport } from './report'

const cases = [{ id: 'case', steps: [{ id: 'write', outputs: [{ id: 'draft' }, { id: 'final' }] }] }]
const outputs = byPreference(cases)
const RUNNING = runRow({ state: 'running', attemptCount: 1, confirmed: true, startedAt: at(0), timeoutSeconds: 60 })
const reported = (report) => patched(RUNNING, afterReport(RUNNING, { status: 'succeeded', cases, ...report }, at(10)))

const LOADED = { kind: 'loaded', content: 'Text', cut: false }
const REFUSED = { kind: 'refused', message: '' }
const SILENT = { kind: 'failed', cause: 'no_answer', mayHaveArrived: true, retryable: true }

/** The states once each output, the latest first, has been given these answers in turn. */
function statesAfter(...answersByOutput) {
  const load = (output) => (stored, answer) => ({ ...afterLoad(output, stored, answer), hasText: answer === LOADED })
  return new Map(answersByOutput.map((answers, i) => [outputs[i].key, answers.reduce(load(outputs[i]), undefined)]))
}

test.each([
  ['its outputs are offered', { outputsOffered: true }, 'running'],
  ['they are not', {}, 'succeeded'],
  ['it has a result', { outputsOffered: true, result: 'Done' }, 'succeeded'],
  ['it failed', { outputsOffered: true, status: 'failed' }, 'failed job_failed'],
])('the run of a job that ends when %s', (_, report, outcome) => {
  expect(outcomeOf(reported(report))).toBe(outcome)
})

test.each([
  ['is loaded', [[LOADED]], outputs[0].key],
  ['is refused', [[REFUSED], [LOADED]], outputs[1].key],
  ['is to be tried again', [[SILENT], [LOADED]], undefined],
  ['never comes, so that a draft would take its place', [[SILENT, SILENT, SILENT], [LOADED]], null],
])('the result when the last output %s', (_, answers, key) => {
  expect(chooseResult(outputs, statesAfter(...answers))).toBe(key)
})

test('a run that waits for its result succeeds with it, or without it after five minutes, and never times out', () => {
  const run = reported({ outputsOffered: true })
  const round = { seen: run, states: statesAfter([LOADED], [LOADED]), result: 'Text' }
  expect(afterLoadRound(run, round, at(11))).toMatchObject({ state: 'succeeded', result: 'Text', outputsDueAt: null })

  const checked = (seconds) => patched(run, afterCheck(run, { at: at(seconds), canSync: false }, at(seconds)))
  expect([309, 310].map(checked).map(outcomeOf)).toEqual(['running', 'succeeded'])
})
