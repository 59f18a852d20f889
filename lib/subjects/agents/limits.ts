import type { Agent } from '@/lib/db/client'
import type { Settings } from '@/lib/settings/settings'

export type Limits = Settings['limits']

export const LIMIT_NAMES = ['maxActionsPerMinute', 'maxTokensPerDay', 'maxConcurrentTasks'] as const

export function effectiveLimits(agent: Pick<Agent, keyof Limits>, { limits }: Pick<Settings, 'limits'>): Limits {
  return {
    maxActionsPerMinute: agent.maxActionsPerMinute ?? limits.maxActionsPerMinute,
    maxTokensPerDay: agent.maxTokensPerDay ?? limits.maxTokensPerDay,
    maxConcurrentTasks: agent.maxConcurrentTasks ?? limits.maxConcurrentTasks,
  }
}
