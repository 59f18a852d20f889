import { AISDKError, generateText, type LanguageModelUsage, type ModelMessage, type ToolSet } from 'ai'
import type { Clock } from '@/lib/base/clock'
import { MINUTE, SECOND } from '@/lib/base/time'
import { estimateTokens } from '@/lib/drivers/models/estimate'
import { openModel, readFault } from '@/lib/drivers/models/provider'
import type { Web } from '@/lib/net/web'
import type { AiSettings } from '@/lib/settings/settings'
import { type Allowance, MAX_OUTPUT_TOKENS } from './allowance'
import { failure } from './ending'

const MAX_TOKENS_PER_CALL = 100_000_000
export const MAX_MODEL_ATTEMPTS = 5
const LONGEST_RETRY_WAIT_MS = 5 * MINUTE

export interface Question {
  system: string
  messages: ModelMessage[]
  /** Without `execute`, so that the SDK makes one call and leaves the tools to us. */
  tools: ToolSet
  /** An estimate for all of the above. */
  inputTokens: number
}

type Generated = Awaited<ReturnType<typeof generateText>>

export interface Reply extends Pick<Generated, 'text' | 'toolCalls' | 'finishReason'> {
  /** The reply as the next question must repeat it. */
  messages: ModelMessage[]
  /** What the question turned out to cost. */
  inputTokens: number
  /** Whether the budget left it less room than a reply may take. */
  rationed: boolean
}

export interface Line {
  ai: AiSettings
  web: Web
  clock: Clock
  allowance: Allowance
  signal: AbortSignal
}

/** One reply. The SDK's own retries are off, because every attempt needs a reservation of its own. */
export async function askModel(
  { ai, web, clock, allowance, signal }: Line,
  { inputTokens, ...question }: Question,
): Promise<Reply> {
  const model = openModel(ai, web.fetch)
  for (let attempt = 1; ; attempt++) {
    signal.throwIfAborted()
    const maxOutputTokens = await allowance.reserve(inputTokens)
    const connectionsBefore = web.connectionCount()
    const outcome = await generateText({
      ...question,
      model,
      maxOutputTokens,
      maxRetries: 0,
      abortSignal: signal,
    }).catch((error: unknown) => {
      // Any other error is Studio's own, and belongs in the log.
      if (signal.aborted || AISDKError.isInstance(error)) return readFault(error)
      throw error
    })

    if ('text' in outcome) {
      const { text, toolCalls, finishReason, usage, response } = outcome
      const messages = response.messages.filter(({ role }) => role === 'assistant')
      const input = reported(usage, 'inputTokens') ?? inputTokens
      await allowance.settle(
        input + (reported(usage, 'outputTokens') ?? Math.min(estimateTokens(messages), maxOutputTokens)),
      )
      return {
        text,
        toolCalls,
        finishReason,
        messages,
        inputTokens: input,
        rationed: maxOutputTokens < MAX_OUTPUT_TOKENS,
      }
    }

    const mayBeBilled = !outcome.refused && web.connectionCount() > connectionsBefore
    await allowance.settle(mayBeBilled ? inputTokens + maxOutputTokens : 0)
    signal.throwIfAborted()
    const waitMs = Math.max(SECOND * 2 ** attempt, outcome.retryAfterMs ?? 0)
    if (!outcome.retryable || attempt === MAX_MODEL_ATTEMPTS || waitMs > LONGEST_RETRY_WAIT_MS) {
      throw failure(outcome.why)
    }
    await clock.sleep(waitMs, signal)
  }
}

/** Servers that do not count send nothing, or zeros. A count that no model could reach is not believed either. */
function reported(usage: LanguageModelUsage, part: 'inputTokens' | 'outputTokens'): number | undefined {
  const tokens = usage[part] ?? 0
  return tokens > 0 && tokens <= MAX_TOKENS_PER_CALL ? Math.ceil(tokens) : undefined
}
