import { expect, test } from 'vitest'
import type { Operation } from './operation'
import { operations } from './registry'

/** A repeat finds the state already reached, or only reads, or sends another test message. */
const CREATE_NOTHING = [
  'answerRequest',
  'applyConfig',
  'approveRun',
  'archiveMission',
  'beginToolServerSignIn',
  'cancelBackfill',
  'finishToolServerSignIn',
  'freezeWorkspace',
  'handOverAgent',
  'markAlerts',
  'pauseSchedule',
  'pauseSchedules',
  'previewAgentCard',
  'previewCalendarImport',
  'refreshToolServer',
  'rejectRun',
  'releaseRun',
  'restoreAgent',
  'restoreMission',
  'resumeSchedule',
  'resumeSchedules',
  'retireAgent',
  'spreadSchedules',
  'stopRun',
  'testAlertEmail',
  'testProvider',
  'testWebhook',
  'unfreezeWorkspace',
]

test('a POST is declared with `creation`, unless it is known to create nothing', () => {
  const keyless = Object.entries<Operation>(operations)
    .filter(([, { http, status, idempotent }]) => (http.startsWith('POST') || status === 201) && !idempotent)
    .map(([name]) => name)
  expect(keyless.toSorted()).toEqual(CREATE_NOTHING)
})
