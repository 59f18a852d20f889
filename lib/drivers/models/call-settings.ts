import type { ReasoningEffort } from '@/lib/subjects/agents/builtin-definition'
import type { ModelTarget } from '@/lib/subjects/providers/connection'
import { type CallOptions, COMPATIBLE } from './provider'

type CallSettings = Pick<CallOptions, 'maxOutputTokens' | 'providerOptions'>

/** Older models take a number of thinking tokens, and newer ones refuse it. */
const TAKES_A_BUDGET = /claude-3|claude-[a-z]+-4(-[015])?(\D\d{8}|$|[^-.\d])|gemini-2/
const THINKING_BUDGETS = { none: 0, minimal: 1024, low: 2048, medium: 8192, high: 24_576 }
const ANTHROPIC_MIN_BUDGET = 1024

/** Puts the output limit and the reasoning effort in each provider's terms. Thinking always counts within the limit. */
export function callSettings(
  { kind, model }: ModelTarget,
  maxOutputTokens: number,
  effort: ReasoningEffort | undefined,
): CallSettings {
  // Half of the limit is kept for the answer.
  const budget =
    effort && TAKES_A_BUDGET.test(model) ? Math.min(THINKING_BUDGETS[effort], Math.floor(maxOutputTokens / 2)) : null
  switch (kind) {
    case 'openai':
    case 'azure': {
      // Nothing is left with the provider, so a conversation can go on anywhere. The SDK cannot tell from the name of
      // a deployment that it reasons.
      const openai = { store: false, ...(effort && { reasoningEffort: effort, forceReasoning: true }) }
      return { maxOutputTokens, providerOptions: { openai } }
    }
    case 'anthropic':
      return anthropicSettings(maxOutputTokens, effort, budget)
    case 'google': {
      const level = effort === 'none' ? 'minimal' : effort
      const thinkingConfig = budget === null ? { thinkingLevel: level } : { thinkingBudget: budget }
      return { maxOutputTokens, providerOptions: effort && { google: { thinkingConfig } } }
    }
    case 'mistral': {
      const reasoningEffort = effort === 'none' || effort === 'minimal' ? 'none' : 'high'
      return { maxOutputTokens, providerOptions: effort && { mistral: { reasoningEffort } } }
    }
    case 'openai-compatible':
      return { maxOutputTokens, providerOptions: effort && { [COMPATIBLE]: { reasoningEffort: effort } } }
  }
}

function anthropicSettings(limit: number, effort: ReasoningEffort | undefined, budget: number | null): CallSettings {
  const settings = (maxOutputTokens: number, thinking: object): CallSettings => ({
    maxOutputTokens,
    // Streaming a tool's arguments needs a field that gateways may refuse, and Studio has no use for it.
    providerOptions: { anthropic: { toolStreaming: false, ...thinking } },
  })
  if (!effort) return settings(limit, {})
  if (effort === 'none' || (budget !== null && budget < ANTHROPIC_MIN_BUDGET)) {
    return settings(limit, { thinking: { type: 'disabled' } })
  }
  // The SDK adds the budget to the limit.
  if (budget !== null) return settings(limit - budget, { thinking: { type: 'enabled', budgetTokens: budget } })
  return settings(limit, { thinking: { type: 'adaptive' }, effort: effort === 'minimal' ? 'low' : effort })
}
