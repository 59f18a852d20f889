import { expect, test } from 'vitest'
import { tally } from './tally'

const SLOTS = [1000, 2000]
const work = (jobId, at) => ({ jobId, schedule: 0, at })
const run = (jobId, slot, state = 'succeeded') => ({ jobId, schedule: 0, slot, state })
const [a, b] = [work('a', 1000), work('b', 2050)]
const [runA, runB] = [run('a', 1000), run('b', 2000)]

test.each([
  ['a sound history', [a, b], [runA, runB], {}],
  ['a slot with no run', [a], [runA], { lost: 1 }],
  ['a slot that Studio skipped', [a], [runA, run('b', 2000, 'skipped')], { lost: 1 }],
  ['a success that never reached the agent', [a], [runA, runB], { lost: 1, stuck: 1 }],
  ['a job done twice', [a, b, b], [runA, runB], { doubled: 1 }],
  ['a job that Studio does not know', [a, b, work('c', 2100)], [runA, runB], { doubled: 1 }],
  ['two jobs for one slot and none for the next', [a, b], [runA, run('b', 1000)], { lost: 1, doubled: 1 }],
  ["a job with another schedule's input", [a, { ...b, schedule: 1 }], [runA, runB], { lost: 1, doubled: 1 }],
  ['a run left running', [a, b], [runA, run('b', 2000, 'running')], { stuck: 1 }],
  ['a job that Studio gave up on', [a, b], [runA, run('b', 2000, 'unknown')], { stuck: 1 }],
  ['a start before its slot', [a, work('b', 1999)], [runA, runB], { early: 1 }],
])('counts %s', (_, done, runs, faults) => {
  expect(tally(1, SLOTS, done, runs)).toEqual({ lost: 0, doubled: 0, stuck: 0, early: 0, ...faults })
})
