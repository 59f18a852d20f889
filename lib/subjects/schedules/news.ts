export interface ResultFacts {
  builtin: boolean
  nothingNew: boolean
  empty: boolean
  hash: string
}

/** Why a result is no news, or null if it is. A model is asked, so its words are not compared with the last ones. */
export function whyNoNews(
  { builtin, nothingNew, empty, hash }: ResultFacts,
  lastHash: string | null | undefined,
): 'nothing_new' | 'empty' | 'unchanged' | null {
  if (nothingNew) return 'nothing_new'
  if (empty) return 'empty'
  return !builtin && hash === lastHash ? 'unchanged' : null
}
