import { expect, test } from 'vitest'
import { loosenedGuards } from './loosened-guards'

const limits = { maxActionsPerMinute: 10, maxTokensPerDay: 10, maxConcurrentTasks: 10 }
const usual = {
  enabled: true,
  maxActionsPerMinute: null,
  maxTokensPerDay: null,
  maxConcurrentTasks: null,
  triggerRoles: null,
  approvalMode: 'none',
  approvalExpirySeconds: null,
} as const

test.each<[object, object, string[]]>([
  [{ approvalMode: 'all' }, { approvalMode: 'selective', approvalRequired: ['send'] }, ['approval.mode']],
  [
    { approvalMode: 'selective', approvalRequired: ['send', 'pay'] },
    { approvalMode: 'selective', approvalRequired: ['send'] },
    ['approval.required'],
  ],
  [{ approvalMode: 'all', enabled: false }, {}, ['enabled', 'approval.mode']],
  [{}, { approvalMode: 'all', enabled: false, maxTokensPerDay: 9, triggerRoles: ['admin'] }, []],
  [{ maxTokensPerDay: 9 }, { maxConcurrentTasks: 11 }, ['limits.maxTokensPerDay', 'limits.maxConcurrentTasks']],
  [{ maxTokensPerDay: 11 }, { maxActionsPerMinute: 10 }, []],
  [{ triggerRoles: ['admin'] }, {}, ['permissions.trigger']],
  [{}, { triggerRoles: ['member'] }, ['permissions.trigger']],
  [{ triggerRoles: ['admin', 'member'] }, {}, []],
])('from %j to %j loosens %j', (before, after, expected) => {
  expect(loosenedGuards({ ...usual, ...before }, { ...usual, ...after }, { limits })).toEqual(expected)
})
