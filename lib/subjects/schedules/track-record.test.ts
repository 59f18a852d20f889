import { expect, test } from 'vitest'
import { later, MINUTE } from '@/lib/base/time'
import { RUN_REASONS, type RunReason, type RunState } from '@/lib/subjects/runs/states'
import { afterOutcome, CLEAN_RECORD, type TrackRecord } from './track-record'

const NOW = new Date('2027-03-01T09:00:00Z')
const SOUND: TrackRecord = { ...CLEAN_RECORD, failingSince: null }

/** Each ending is a state and perhaps a reason. `late` is a success after the next slot was due. */
function follow(endings: string[], from: Partial<TrackRecord> = {}) {
  let record = { ...SOUND, ...from }
  const alerts = endings.flatMap((ending) => {
    const [state, reason = null] = ending.replace(/^late$/, 'succeeded').split(' ') as [RunState, RunReason?]
    const nextDueAt = later(NOW, ending === 'late' ? -MINUTE : MINUTE)
    const { after, alert } = afterOutcome(record, { state, reason, nextDueAt }, NOW)
    record = { ...record, ...after }
    return alert ?? []
  })
  return { alerts, flag: record.setbackReason, streak: record.failureStreak }
}

const CHOSEN = [
  'excluded',
  'upstream_day_off',
  'rejected',
  'call_rejected',
  'paused',
  'deleted',
  'mission_archived',
  'stopped',
  'released',
  'retry_removed',
]
const WITH_OWN_ALERT = [
  'upstream_hidden',
  'approval',
  'awaiting',
  'resuming',
  'frozen',
  'retry_late',
  'capability_withdrawn',
]

test.each([
  ['skipped', 'slot_skipped'],
  ['cancelled', 'run_unfinished'],
  ['unknown', 'run_unfinished'],
])('runs that keep ending %s raise one alert and flag the schedule, unless that was chosen or told', (state, alert) => {
  for (const reason of RUN_REASONS) {
    const silent = [...CHOSEN, ...WITH_OWN_ALERT].includes(reason)
    expect(follow(Array(3).fill(`${state} ${reason}`)), reason).toEqual(
      silent ? { alerts: [], flag: null, streak: 0 } : { alerts: [alert], flag: reason, streak: 0 },
    )
  }
})

test.each(['failed', 'timed_out'])('runs that end %s count as failures whatever the reason', (state) => {
  for (const reason of RUN_REASONS) {
    expect(follow(Array(3).fill(`${state} ${reason}`))).toEqual({ alerts: ['first_failure'], flag: null, streak: 3 })
  }
})

const QUEUED = { setbackState: 'queued', setbackReason: 'no_capacity' } as const
const STARTING = { setbackState: 'starting', setbackReason: 'agent_error' } as const

test.each([
  [['skipped overlap', 'late', 'skipped overlap'], {}, ['slot_skipped'], 'overlap'],
  [['skipped overlap', 'succeeded'], {}, ['slot_skipped'], null],
  [['unknown unconfirmed', 'late'], {}, ['run_unfinished'], null],
  [
    ['cancelled token_budget', 'skipped token_budget', 'cancelled token_budget'],
    {},
    ['run_unfinished'],
    'token_budget',
  ],
  [['skipped missed', 'skipped approval_expired'], {}, ['slot_skipped', 'slot_skipped'], 'approval_expired'],
  [['skipped no_capacity', 'skipped no_capacity'], QUEUED, [], 'no_capacity'],
  [['skipped overlap'], STARTING, [], 'agent_error'],
  [['cancelled agent_disabled'], STARTING, [], 'agent_disabled'],
  [['unknown unconfirmed'], STARTING, ['run_unfinished'], 'unconfirmed'],
  [['succeeded', 'succeeded'], { failingSince: NOW }, ['recovered'], null],
  [['failed job_failed'], { failingSince: NOW }, ['first_failure'], null],
])('after %j from %j, owners have heard %j and the flag is %s', (endings, from, alerts, flag) => {
  expect(follow(endings, from)).toMatchObject({ alerts, flag })
})
