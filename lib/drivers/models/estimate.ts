/** A short run of letters with its space, or any other character but a lone space. */
const PIECE = / ?(?:[A-Z]?[a-z]{1,4}|[^ ])| {1,4}/g
const NOT_ASCII = /[\x80-\uffff]/g

/**
 * Errs high, as no provider's tokenizer is at hand. Prose counts a token for every four letters; digits, punctuation
 * and capitals, which tokenizers split finely, count one each, and other scripts two.
 */
export function estimateTokens(value: unknown): number {
  const text = typeof value === 'string' ? value : JSON.stringify(value)
  return (text.match(PIECE)?.length ?? 0) + (text.match(NOT_ASCII)?.length ?? 0)
}
