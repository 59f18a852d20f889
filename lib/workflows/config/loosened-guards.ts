import { difference } from 'es-toolkit'
import type { Agent } from '@/lib/db/client'
import type { Settings } from '@/lib/settings/settings'
import { mayTrigger } from '@/lib/subjects/access/trigger'
import { requiredTools } from '@/lib/subjects/agents/approval'
import { effectiveLimits, LIMIT_NAMES } from '@/lib/subjects/agents/limits'
import type { Guards } from './declared'

type Guarded = Pick<Agent, keyof Guards | 'enabled'>

/** The guards that let the agent do more than before, or let more people start it, by their keys in the file. */
export function loosenedGuards(before: Guarded, after: Guarded, settings: Pick<Settings, 'limits'>): string[] {
  const [had, has] = [effectiveLimits(before, settings), effectiveLimits(after, settings)]
  const admitsMore = (['admin', 'member'] as const).some((role) =>
    [true, false].some((owns) => mayTrigger({ role }, after, owns) && !mayTrigger({ role }, before, owns)),
  )
  return [
    ...(after.enabled && !before.enabled ? ['enabled'] : []),
    ...LIMIT_NAMES.filter((name) => has[name] > had[name]).map((name) => `limits.${name}`),
    ...((after.maxCostPerRun ?? Infinity) > (before.maxCostPerRun ?? Infinity) ? ['maxCostPerRun'] : []),
    ...(admitsMore ? ['permissions.trigger'] : []),
    ...loosenedApproval(before, after),
  ]
}

/** Each mode holds something that the others let through. */
function loosenedApproval(before: Guarded, after: Guarded): string[] {
  if (before.approvalMode !== after.approvalMode) return before.approvalMode === 'none' ? [] : ['approval.mode']
  return difference(requiredTools(before), requiredTools(after)).length > 0 ? ['approval.required'] : []
}
