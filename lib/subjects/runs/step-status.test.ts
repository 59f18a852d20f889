import { expect, test } from 'vitest'
import { stepStatusIn } from './step-status'

test.each([
  ['running', true, 'in_progress', 'in_progress'],
  ['timed_out', true, 'in_progress', 'in_progress'],
  ['timed_out', false, 'in_progress', 'unknown'],
  ['cancelled', false, 'IN_PROGRESS', 'cancelled'],
  ['cancelled', false, 'awaiting', 'cancelled'],
  ['cancelled', false, 'completed', 'completed'],
  ['failed', false, undefined, undefined],
] as const)('in a %s run (open: %s), a step reported as %s is %s', (state, open, reported, shown) => {
  expect(stepStatusIn({ state, open }, reported)).toBe(shown)
})
