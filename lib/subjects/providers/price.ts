import type { ModelPrice } from '@pydantic/genai-prices'
import { attempt, isPlainObject } from 'es-toolkit'
import { Prisma } from '@/lib/db/client'
import type { ModelTarget } from './connection'

/** In dollars per million tokens. */
export interface Rates {
  input: number
  cachedInput: number
  cacheWrite: number
  output: number
}

/** A call is billed whole at the rates of the last tier that its input is above. The first tier is above 0. */
export type Price = [Tier, ...Tier[]]
type Tier = Rates & { above: number }

export type PricedModel = Pick<ModelTarget, 'kind' | 'baseUrl' | 'model' | 'options' | 'prices'>

/** What Anthropic asks for writing to its cache, as a multiple of the input's price. */
const CACHE_WRITE_FACTORS = { fiveMinutes: 1.25, anHour: 2 }

/** Nobody but its maker can run one of these, so a gateway that offers it pays the maker's price. */
const MAKERS: [RegExp, string][] = [
  [/^(?:gpt-\d|o\d)/, 'openai'],
  [/^claude-/, 'anthropic'],
  [/^gemini-/, 'google'],
]

/** The provider's own price for the model, or else that of the list which ships with Studio. Null if it is unpriced. */
export async function findPrice(target: PricedModel, now: Date): Promise<Price | null> {
  return ownPrice(target) ?? (await listedPrice(target, now))
}

export function ratesFor(price: Price, inputTokens: number): Rates {
  return price.findLast(({ above }) => inputTokens > above) ?? price[0]
}

/** The exact dollars of so many tokens. */
export function amountOf(tokens: number, perMillion: Prisma.Decimal | number): Prisma.Decimal {
  return Prisma.Decimal.mul(tokens, perMillion).div(1_000_000)
}

function ownPrice({ prices, model, kind, options }: PricedModel): Price | null {
  const entries = Object.entries(prices)
  const [, own] =
    entries.find(([name]) => name === model) ??
    entries.find(([name]) => name.toLowerCase() === model.toLowerCase()) ??
    []
  if (!own) return null
  const { input, output, cachedInput = input } = own
  const factor = kind === 'anthropic' ? CACHE_WRITE_FACTORS[cacheLifetime(options)] : 1
  const cacheWrite = own.cacheWrite ?? Prisma.Decimal.mul(input, factor).toNumber()
  return [{ above: 0, input, cachedInput, cacheWrite, output }]
}

async function listedPrice({ kind, baseUrl, model, options }: PricedModel, timestamp: Date): Promise<Price | null> {
  // The list goes online only through its `updatePrices`, which Studio never calls.
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices')
  const name = model.toLowerCase().replace(/^models\//, '')
  const providerId =
    kind === 'openai-compatible'
      ? (findProvider({ providerApiUrl: baseUrl })?.id ?? MAKERS.find(([pattern]) => pattern.test(name))?.[1])
      : kind
  if (!providerId) return null
  const priceContext = typeof options.service_tier === 'string' ? { service_tier: options.service_tier } : undefined
  // Only the rates are taken, since the list itself multiplies in floats.
  const [, found] = attempt(() => calcPrice({}, name, { providerId, timestamp, priceContext }))
  if (!found) return null
  const listed = found.model_price
  const forAnHour = cacheLifetime(options) === 'anHour' ? listed.cache_write_1h_mtok : undefined
  return toPrice({ ...listed, cache_write_mtok: forAnHour ?? listed.cache_write_mtok })
}

function cacheLifetime({ cache_control }: PricedModel['options']): keyof typeof CACHE_WRITE_FACTORS {
  return isPlainObject(cache_control) && cache_control.ttl === '1h' ? 'anHour' : 'fiveMinutes'
}

function toPrice(listed: ModelPrice): Price | null {
  const { input_mtok: input, output_mtok: output } = listed
  if (input === undefined || output === undefined) return null
  const { cache_read_mtok: cachedInput = input, cache_write_mtok: cacheWrite = input } = listed
  const tierAbove = (above: number): Tier => {
    const at = (rate: typeof input): number =>
      typeof rate === 'number' ? rate : (rate.tiers.findLast(({ start }) => start <= above)?.price ?? rate.base)
    return { above, input: at(input), cachedInput: at(cachedInput), cacheWrite: at(cacheWrite), output: at(output) }
  }
  const starts = [input, cachedInput, cacheWrite, output].flatMap((rate) =>
    typeof rate === 'number' ? [] : rate.tiers.map(({ start }) => start),
  )
  return [tierAbove(0), ...[...new Set(starts)].sort((one, other) => one - other).map(tierAbove)]
}
