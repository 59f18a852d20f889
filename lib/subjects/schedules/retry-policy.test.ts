import { expect, test } from 'vitest'
import { beforeNextSlot } from '@/lib/subjects/runs/life/retry'
import { queue } from '@/lib/subjects/runs/life/wait'
import { retryDueAt } from './retry-policy'

const at = (time) => new Date(`2027-03-01T${time}:00Z`)
const now = at('09:10')
const schedule = {
  id: crypto.randomUUID(),
  retry: { times: 2, afterSeconds: 600 },
  state: 'active',
  nextSlotAt: at('10:00'),
  spreadSeconds: 0,
}
const failed = { tryNumber: 1, reason: 'job_failed', nextDueAt: at('10:00'), laterDueAt: null }

test.each([
  ['a first failure', {}, {}, true],
  ['the last try but one', {}, { tryNumber: 2 }, true],
  ['the last try', {}, { tryNumber: 3 }, false],
  ['no policy', { retry: null }, {}, false],
  ['a job that was asked to stop', {}, { stopReason: 'stopped' }, false],
  ['a call that a person rejected', {}, { reason: 'call_rejected' }, false],
  ['a pause', { state: 'paused', nextSlotAt: null }, {}, false],
  ['a pause that is over', { state: 'paused', nextSlotAt: null, pausedUntil: now }, {}, true],
  ['a withdrawal', { state: 'paused', pausedUntil: now, withdrawnAt: now }, {}, false],
  ['a deletion', { state: 'ended', deletedAt: now }, {}, false],
  ['a schedule that runs once', { state: 'ended', nextSlotAt: null }, { nextDueAt: null }, true],
  ['a next slot at the end of the wait', {}, { nextDueAt: at('09:20') }, false],
  ['an edit that brought the next slot forward', { nextSlotAt: at('09:15') }, {}, false],
  ['a later slot that has come', {}, { laterDueAt: at('09:05') }, false],
  ['a follower with later runs', { nextSlotAt: null }, { nextDueAt: null, laterDueAt: at('09:05') }, true],
])('whether a retry follows: %s', (_, terms, run, follows) => {
  expect(retryDueAt({ ...schedule, ...terms }, { ...failed, ...run }, now)).toEqual(follows ? at('09:20') : null)
})

test.each([
  ['a wait with no end', '09:11', queue('overlap', null), { checkAt: at('09:11') }],
  ['a longer wait', '09:11', { state: 'pending_approval', checkAt: at('12:00') }, { checkAt: at('09:11') }],
  ['a shorter wait', '10:00', queue('frozen', at('09:30')), { checkAt: at('09:30') }],
  ['a start', '09:11', { state: 'starting' }, { state: 'starting', retryUntil: at('09:11') }],
  ['a start at the next slot', '09:10', { state: 'starting' }, { state: 'skipped', reason: 'retry_late' }],
])('a retry ends before the next slot: %s', (_, next, patch, expected) => {
  const run = { dueAt: at('09:09'), nextDueAt: at(next), missed: 'latest' }
  expect(beforeNextSlot(run, patch, now)).toMatchObject(expected)
})
