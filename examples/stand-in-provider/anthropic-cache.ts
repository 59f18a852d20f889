// Anthropic's published rules of prompt caching, for a stand-in that bills as it would.
import { createHash } from 'node:crypto'
import { omit } from 'es-toolkit'

interface Block {
  cache_control?: unknown
}

interface CachedBody {
  model: string
  tools?: unknown[]
  system?: unknown[]
  messages: unknown[]
}

export const MAX_MARKERS = 4
/** How many blocks before a marker are searched for a prefix that is cached. */
const LOOKBACK_BLOCKS = 20
/** Sonnet's minimum. A shorter prefix is not cached, and no error says so. */
const MIN_CACHED_TOKENS = 1024
const LIFETIME_MS = 5 * 60_000

/** In the order in which they make up the prefix. */
export function blocksOf({ tools = [], system = [], messages }: CachedBody): Block[] {
  return [...tools, ...system, ...(messages as { content: Block[] }[]).flatMap(({ content }) => content)] as Block[]
}

export function isMarked({ cache_control }: Block): boolean {
  return Boolean(cache_control)
}

/** Returns a function that counts a request's input, and says how much of it was read from the cache and written to it. */
export function createCache(
  countTokens: (text: string) => number,
): (body: CachedBody) => { input: number; cached: number; written: number } {
  const expiries = new Map<string, number>()
  return (body) => {
    const hash = createHash('sha256').update(body.model)
    let input = 0
    const prefixes = blocksOf(body).map((block) => {
      const text = JSON.stringify(omit(block, ['cache_control']))
      input += countTokens(text)
      return { key: hash.update(text).copy().digest('hex'), tokens: input, marked: isMarked(block) }
    })
    const isNearMarker = (place: number): boolean =>
      prefixes.slice(place, place + LOOKBACK_BLOCKS).some(({ marked }) => marked)
    const hit = prefixes.findLast(({ key }, place) => (expiries.get(key) ?? 0) > Date.now() && isNearMarker(place))
    const kept = prefixes.filter(({ marked, tokens }) => marked && tokens >= MIN_CACHED_TOKENS)
    for (const { key } of hit ? [hit, ...kept] : kept) expiries.set(key, Date.now() + LIFETIME_MS)
    const cached = hit?.tokens ?? 0
    return { input, cached, written: Math.max(0, (kept.at(-1)?.tokens ?? 0) - cached) }
  }
}
