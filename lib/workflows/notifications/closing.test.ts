import { expect, test } from 'vitest'
import { later, SECOND } from '@/lib/base/time'
import { closingTime } from './closing'

const OPENED = new Date('2027-03-01T09:00:00Z')
const at = (seconds: number) => later(OPENED, seconds * SECOND)

test.each([
  ['waits 90 quiet seconds', 'first_failure', 0, undefined, 90],
  ['waits again when it grows', 'first_failure', 60, 90, 150],
  ['waits three minutes at most', 'first_failure', 140, 150, 180],
  ['leaves at once with a request', 'job_awaiting', 10, 90, 10],
  ['leaves at once with an approval', 'approval_waiting', 10, 90, 10],
  ['is not held back once it is due', 'first_failure', 11, 10, 11],
] as const)('a message %s', (_, kind, now, closesAt, expected) => {
  const open = closesAt && { createdAt: OPENED, closesAt: at(closesAt) }
  expect(closingTime(open, [kind], at(now))).toEqual(at(expected))
})
