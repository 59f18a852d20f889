import { Prisma } from '@/lib/db/client'
import { amountOf, type Price, ratesFor } from '@/lib/subjects/providers/price'
import type { Generated } from './provider'

const MAX_TOKENS_PER_CALL = 100_000_000

/** Tokens, in the four parts that providers price apart. No token is in two of them. */
export interface Usage {
  input: number
  cachedInput: number
  cacheWrite: number
  /** With the model's reasoning. */
  output: number
}

export const NO_USAGE: Usage = { input: 0, cachedInput: 0, cacheWrite: 0, output: 0 }

export function inputOf({ input, cachedInput, cacheWrite }: Usage): number {
  return input + cachedInput + cacheWrite
}

export function totalOf(usage: Usage): number {
  return inputOf(usage) + usage.output
}

/** In dollars, exactly. */
export function priceUsage(usage: Usage, price: Price): Prisma.Decimal {
  const rates = ratesFor(price, inputOf(usage))
  const parts = Object.keys(NO_USAGE) as (keyof Usage)[]
  return Prisma.Decimal.sum(...parts.map((part) => amountOf(usage[part], rates[part])))
}

/** What the provider counted, with the estimate in place of whatever it did not. */
export async function readUsage(
  counted: Generated['usage'] | undefined,
  estimate: () => Promise<Usage>,
): Promise<Usage> {
  const allInput = believed(counted?.inputTokens.total)
  // Through its compatible endpoint, Gemini counts its thinking only in the total.
  const beyondInput = allInput && believed(counted?.raw?.total_tokens) - allInput
  const output = Math.max(believed(counted?.outputTokens.total), beyondInput) || (await estimate()).output
  if (!allInput) return { ...(await estimate()), output }
  const cachedInput = Math.min(believed(counted?.inputTokens.cacheRead), allInput)
  const cacheWrite = Math.min(believed(counted?.inputTokens.cacheWrite), allInput - cachedInput)
  return { input: allInput - cachedInput - cacheWrite, cachedInput, cacheWrite, output }
}

/** Servers that do not count send nothing, or zeros. A count that no model could reach is not believed either. */
function believed(tokens: unknown): number {
  return typeof tokens === 'number' && tokens > 0 && tokens <= MAX_TOKENS_PER_CALL ? Math.ceil(tokens) : 0
}
