import { expect, test } from 'vitest'
import { describeRun } from './sentence'

test.each([
  ['queued', 'frozen', null, 'It is held while the workspace is frozen.'],
  ['skipped', 'frozen', null, 'The workspace was frozen.'],
  ['queued', 'overlap', null, "It is waiting for the schedule's previous run to finish."],
  ['skipped', 'overlap', null, "The schedule's previous run had not finished."],
  // What the agent said of an earlier attempt is not why the run waits now.
  ['queued', 'frozen', 'Busy', 'It is held while the workspace is frozen.'],
  ['cancelled', 'token_budget', 'None left.', "The agent's token budget for the day was spent. Details: “None left.”"],
  ['failed', 'agent_error', 'out_of_paper', 'The agent answered with an error. Code: out_of_paper'],
  ['failed', 'agent_error', 'HTTP 502', 'The agent answered with an error. Code: HTTP 502'],
  ['failed', 'provider_error', 'No key.', 'The AI provider or a tool server failed. No key.'],
  ['cancelled', 'call_rejected', 'Not sent.', 'A person rejected one of its tool calls. Not sent.'],
  ['starting', 'agent_error', 'Busy', 'The agent answered with an error. The agent said: “Busy”'],
  ['queued', null, null, null],
])('a %s run with the reason %s and the detail %s is described as it stands', (state, reason, detail, sentence) => {
  expect(describeRun({ state, reason, detail }, 'en')).toBe(sentence)
})
