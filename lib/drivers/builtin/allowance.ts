import type { Locale } from '@/lib/base/locale'
import { type Phrase, say } from '@/lib/base/phrase'
import type { StepStatus } from '@/lib/db/client'
import { totalOf, type Usage } from '@/lib/drivers/models/usage'
import type { ModelTarget } from '@/lib/subjects/providers/connection'
import type { Journal } from './journal'

export const MAX_OUTPUT_TOKENS = 8192

/** What a job may spend on models. Each request to a provider is reserved and settled, and is a step of the trace. */
export interface Allowance {
  /**
   * Reserves tokens for one request, and returns the most that the model may write. It waits as long as it must, and
   * throws `JobEnded` if the job is not to go on.
   */
  reserve(inputTokens: number, maxOutputTokens: number, target: ModelTarget): Promise<number>
  /** Replaces the reservation by what the request cost. `outcome` is the model's text, or why it gave none. */
  settle(usage: Usage, outcome: string | Phrase): void
}

export function createAllowance(journal: Journal, locale: Locale, signal: AbortSignal): Allowance {
  return {
    async reserve(inputTokens, maxOutputTokens, { provider, model }) {
      const reserved = await journal.beginStep({ kind: 'model', inputTokens, maxOutputTokens }, { provider, model })
      return reserved - inputTokens
    },
    settle(usage, outcome) {
      const tokens = {
        inputTokens: usage.input,
        cachedInputTokens: usage.cachedInput,
        cacheWriteTokens: usage.cacheWrite,
        outputTokens: usage.output,
      }
      const end = (status: StepStatus, answer?: string): void =>
        journal.endStep({ status, answer, ...tokens }, totalOf(usage))
      if (typeof outcome === 'string') end('succeeded', outcome)
      else if (signal.aborted) end('cancelled')
      else end('failed', say(locale, outcome.key, outcome.values))
    },
  }
}
