import type { Clock } from '@/lib/base/clock'
import type { Locale } from '@/lib/base/locale'
import { type Phrase, say } from '@/lib/base/phrase'
import type { StepStatus } from '@/lib/db/client'
import type { InputSize } from '@/lib/drivers/models/input-size'
import { priceUsage, totalOf, type Usage } from '@/lib/drivers/models/usage'
import type { ModelTarget } from '@/lib/subjects/providers/connection'
import { findPrice } from '@/lib/subjects/providers/price'
import type { Journal } from './journal'
import type { Reservation } from './reservation'

export const MAX_OUTPUT_TOKENS = 8192

/** What a job may spend on models. Each request to a provider is reserved and settled, and is a step of the trace. */
export interface Allowance {
  /** Reserves for one request. It waits as long as it must, and throws `JobEnded` if the job is not to go on. */
  reserve(input: InputSize, maxOutputTokens: number, target: ModelTarget): Promise<Grant>
}

interface Grant extends Pick<Reservation, 'maxOutputTokens' | 'rationedBy'> {
  /** Replaces the reservation by what the request cost. `outcome` is the model's text, or why it gave none. */
  settle(usage: Usage, outcome: string | Phrase): void
}

export function createAllowance(journal: Journal, clock: Clock, locale: Locale, signal: AbortSignal): Allowance {
  return {
    async reserve(input, maxOutputTokens, target) {
      const { provider, model } = target
      const price = await findPrice(target, clock.now())
      const reservation = await journal.beginStep({ kind: 'model', input, maxOutputTokens, price }, { provider, model })

      function settle(usage: Usage, outcome: string | Phrase): void {
        const cost = price && priceUsage(usage, price)
        const counts = {
          inputTokens: usage.input,
          cachedInputTokens: usage.cachedInput,
          cacheWriteTokens: usage.cacheWrite,
          outputTokens: usage.output,
        }
        const end = (status: StepStatus, answer?: string): void =>
          journal.endStep({ status, answer, ...counts, cost }, { tokens: totalOf(usage), cost })
        if (typeof outcome === 'string') end('succeeded', outcome)
        else if (signal.aborted) end('cancelled')
        else end('failed', say(locale, outcome.key, outcome.values))
      }

      return { ...(reservation as Reservation), settle }
    },
  }
}
