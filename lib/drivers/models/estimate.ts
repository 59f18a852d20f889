import { setImmediate as nextTurn } from 'node:timers/promises'
import { once } from 'es-toolkit'

/** The tokenizer's time grows with the square of a word's length, so it is given no more than this at once. */
const SLICE_LENGTH = 256
/** Pages share this thread, so the count yields to them after this many characters. */
const LENGTH_PER_TURN = 16 * SLICE_LENGTH
/** No model reads much more. The rest is taken at its upper bound. */
const MAX_COUNTED_LENGTH = 1_000_000
const MAX_CACHED_WORDS = 2000
/** Some tokenizers give each of these a token of its own. */
const DIGIT_OR_NOT_ASCII = /[\d\x80-\uffff]/g
/** A marker such as `<|endoftext|>` is counted as the text that it is. */
const AS_TEXT = { disallowedSpecial: new Set<string>() }

const loadTokenizer = once(async () => {
  const tokenizer = await import('gpt-tokenizer/encoding/cl100k_base')
  tokenizer.setMergeCacheSize(MAX_CACHED_WORDS)
  return tokenizer
})

/** Counts with one common tokenizer. A provider's own may count more, or less. */
export async function estimateTokens(text: string): Promise<number> {
  const { countTokens } = await loadTokenizer()
  const counted = text.slice(0, MAX_COUNTED_LENGTH)
  let tokens = mostTokens(text.slice(MAX_COUNTED_LENGTH))
  for (let at = 0; at < counted.length; at += SLICE_LENGTH) {
    if (at > 0 && at % LENGTH_PER_TURN === 0) await nextTurn()
    const slice = counted.slice(at, at + SLICE_LENGTH)
    tokens += Math.max(countTokens(slice, AS_TEXT), slice.match(DIGIT_OR_NOT_ASCII)?.length ?? 0)
  }
  return tokens
}

/** A token is at least one byte. Some tokenizers first normalise the text, which can lengthen it. */
export function mostTokens(text: string): number {
  return Math.max(Buffer.byteLength(text), Buffer.byteLength(text.normalize('NFKC')))
}
