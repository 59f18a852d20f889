import { expect, test } from 'vitest'
import { tallyBuiltin } from './builtin-tally'

const [send, write, look] = [{ tool: 'send', approved: true }, { tool: 'write' }, { tool: 'look' }]

test.each([
  ['a read that was repeated', 'succeeded', [send, write, look, look], {}],
  ['a run that failed', 'failed', [send, write, look], { runsLost: 1 }],
  ['a run that Studio forgot', undefined, [], { runsLost: 1 }],
  ['a success with a call missing', 'succeeded', [send, look], { runsLost: 1 }],
  ['calls made twice', 'succeeded', [send, send, write, write, look], { callsDoubled: 2 }],
  ["a call with the model's own arguments", 'succeeded', [{ tool: 'send' }, write, look], { callsUnapproved: 1 }],
])('counts %s', (_, state, calls, faults) => {
  const made = calls.map((call) => ({ ...call, task: 'a' }))
  const none = { runsLost: 0, callsDoubled: 0, callsUnapproved: 0 }
  expect(tallyBuiltin([{ task: 'a', state }], made)).toEqual({ ...none, ...faults })
})
