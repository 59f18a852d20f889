import { expect, test } from 'vitest'
import { describeRun } from './sentence'

test.each([
  ['queued', 'frozen', null, 'The workspace is frozen, so the run is held.'],
  ['skipped', 'frozen', null, 'The workspace was frozen.'],
  ['queued', 'overlap', null, 'The schedule’s previous run has not finished, so this one waits.'],
  ['skipped', 'overlap', null, 'The schedule’s previous run had not finished.'],
  // What the agent said of an earlier attempt is not why the run waits now.
  ['queued', 'frozen', 'Busy', 'The workspace is frozen, so the run is held.'],
  ['cancelled', 'token_budget', 'None left.', '“None left.” — The agent’s token budget for the day was spent.'],
  ['failed', 'agent_error', 'out_of_paper', 'The agent answered with an error. Code: out_of_paper'],
  ['failed', 'agent_error', 'HTTP 502', 'The agent answered with an error. Code: HTTP 502'],
  ['failed', 'provider_error', 'No key.', 'No key.'],
  ['failed', 'provider_error', null, 'The AI provider or a tool server failed.'],
  ['cancelled', 'call_rejected', 'Not sent.', 'Not sent.'],
  ['cancelled', 'stopped', 'Which account?', 'A person stopped it.'],
  ['skipped', 'rejected', 'Paid', 'A person rejected the run. Note: “Paid”'],
  ['succeeded', null, 'Done', 'The agent said: “Done”'],
  ['starting', 'agent_error', 'Busy', '“Busy” — The agent answered with an error.'],
  ['queued', null, null, null],
])('a %s run with the reason %s and the detail %s is described as it stands', (state, reason, detail, sentence) => {
  expect(describeRun({ state, reason, detail }, 'en')).toBe(sentence)
})
