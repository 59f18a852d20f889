import { maxBy } from 'es-toolkit'
import { outagePath } from '@/components/status/outage-path'
import { isFailure, type RunReason } from '@/lib/subjects/runs/states'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'

/** A page that shows why something happened, or lets it be put right. */
export type Cause =
  'agent' | 'approvals' | 'calendars' | 'changes' | 'editor' | 'failures' | 'mission' | 'outage' | 'status'

const CAUSES: Partial<Record<RunReason | NonNullable<ScheduleView['pauseReason']>, Cause>> = {
  token_budget: 'agent',
  cost_budget: 'mission',
  secret_missing: 'mission',
  secret_in_prompt: 'editor',
  no_capacity: 'agent',
  agent_disabled: 'agent',
  no_provider: 'agent',
  agent_unreachable: 'agent',
  address_refused: 'agent',
  key_refused: 'agent',
  token_refused: 'agent',
  capability_withdrawn: 'agent',
  awaiting_agent: 'agent',
  approval: 'approvals',
  excluded: 'calendars',
  manual: 'changes',
  paused: 'changes',
  unreadable: 'editor',
  failures: 'failures',
  frozen: 'status',
  missed: 'outage',
}

export function causeOfReason(reason: string | null): Cause | undefined {
  return CAUSES[reason as keyof typeof CAUSES]
}

/** Within the workspace. `runId` is the run in question, which is otherwise the latest one with that cause. */
export function pathOf(
  cause: Cause,
  { id, agent, missionId, recentRuns }: ScheduleView,
  runId?: string | null,
): string {
  switch (cause) {
    case 'agent':
      return `agents/${encodeURIComponent(agent)}`
    case 'mission':
      return `missions/${missionId}`
    case 'changes':
      return `schedules/${id}#changes`
    case 'editor':
      return `schedules/${id}/edit`
    case 'failures': {
      const failures = recentRuns.filter(({ state }) => isFailure(state))
      const latest = maxBy(failures, ({ dueAt }) => Date.parse(dueAt))
      return latest ? `runs/${latest.id}` : `runs?scheduleId=${id}`
    }
    case 'outage': {
      const missed = recentRuns.filter(({ reason }) => reason === 'missed')
      const missedId = runId ?? maxBy(missed, ({ dueAt }) => Date.parse(dueAt))?.id
      return missedId ? outagePath(missedId) : 'status#outages'
    }
    default:
      return cause
  }
}
