import type { Agent } from '@/lib/db/client'
import type { Settings } from '@/lib/settings/settings'

export type Limits = Settings['limits']

export const LIMIT_NAMES = ['maxActionsPerMinute', 'maxTokensPerDay', 'maxConcurrentTasks'] as const

/** Unlike the limits, these have no system value. */
export const COST_SETTINGS = ['maxCostPerRun', 'tokenPrice'] as const

export function effectiveLimits(agent: Pick<Agent, keyof Limits>, { limits }: Pick<Settings, 'limits'>): Limits {
  return {
    maxActionsPerMinute: agent.maxActionsPerMinute ?? limits.maxActionsPerMinute,
    maxTokensPerDay: agent.maxTokensPerDay ?? limits.maxTokensPerDay,
    maxConcurrentTasks: agent.maxConcurrentTasks ?? limits.maxConcurrentTasks,
  }
}

/** A built-in agent is priced by its model, and so has no price of its own. */
export function costSettingsOf({ kind }: { kind: string }): readonly (typeof COST_SETTINGS)[number][] {
  return kind === 'builtin' ? ['maxCostPerRun'] : COST_SETTINGS
}
