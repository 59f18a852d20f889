import type { Gate } from '@/lib/subjects/runs/admission'
import type { RunRow } from '@/lib/subjects/runs/row'

const SLOT = new Date('2027-03-01T09:00:00Z')

/** The instant that is this many seconds after the slot of `runRow`. */
export function at(seconds: number): Date {
  return new Date(SLOT.getTime() + seconds * 1000)
}

/** A planned run of an hourly schedule with the default policies, for the tests of pure decisions. */
export function runRow(columns: Partial<RunRow> = {}): RunRow {
  return {
    ...{ id: 'run', workspaceId: 'acme', agentId: 'writer', missionId: 'reports', scheduleId: 'digest' },
    ...{ origin: 'schedule', scheduledFor: SLOT, dueAt: SLOT, nextDueAt: at(3600), backlog: false, approved: false },
    ...{ overlap: 'skip', missed: 'latest', catchUpSeconds: null, timeoutSeconds: null },
    ...{ state: 'planned', reason: null, open: true, checkAt: null, waitingSince: null, deliveryId: 'delivery' },
    ...{ attemptCount: 0, attemptAt: null, attempts: [], retryUntil: null, haltedBy: null, startedAt: null },
    ...{ mayHaveArrived: false, placeFreed: false, confirmed: false, awaitingSince: null, awaitedMs: 0 },
    ...{ failedChecks: 0, stopReason: null, stopSent: false, stopFailure: null, syncInput: null },
    ...{ cases: [], cost: null, detail: null, suspendedAt: null, suspendedSeconds: 0 },
    ...columns,
  } as RunRow
}

/** An idle agent with two places, that nothing holds back. */
export function gateOf(facts: Partial<Gate> = {}): Gate {
  return {
    ...{ id: 'writer', schedulable: true, startable: true, enabled: true, ready: true, timeoutSeconds: 600 },
    ...{ frozenAt: null, frozenUntil: null, approvalMode: 'none', approvalExpirySeconds: null },
    ...{
      active: 0,
      resuming: 0,
      queuedForRoom: 0,
      queuedManual: 0,
      waitingManual: 0,
      actionsLastMinute: 0,
      tokensToday: 0,
    },
    limits: { maxConcurrentTasks: 2, maxActionsPerMinute: 3, maxTokensPerDay: 1000 },
    ...facts,
  } as Gate
}

/** Applies a patch as the database does, where an undefined value changes nothing. */
export function patched(run: RunRow, patch: Partial<RunRow>): RunRow {
  return { ...run, ...Object.fromEntries(Object.entries(patch).filter(([, value]) => value !== undefined)) }
}

/** Such as "skipped overlap". */
export function outcomeOf({ state, reason }: Partial<RunRow>): string {
  return [state, reason].filter(Boolean).join(' ')
}
