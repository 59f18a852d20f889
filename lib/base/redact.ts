import { createHmac } from 'node:crypto'
import { escapeRegExp, memoize } from 'es-toolkit'
import { SHORTEST_SECRET, spellingsOf } from './spellings'

/** Hides secrets in a text, also where a server echoes them inside JSON, an address or base64. */
export interface Redactor {
  (text: string): string
  /** Hides these too from now on. Blank ones are ignored. */
  add(secrets: (string | undefined)[]): void
  /** For a text that is still being written: also leaves out an end that may be the beginning of a secret. */
  unfinished(text: string): string
  /** For a reader that may hand the text back. A mark that is made for one `scope` means nothing in another. */
  masker(scope: string): Masker
}

export interface Masker {
  /** Each secret leaves a mark. */
  mask(text: string): string
  /** Puts the secrets back. Null if the text holds a mark that stands for none of them. */
  unmask(text: string): string | null
}

const HIDDEN = '[redacted]'
const MARK = /\[redacted:[\da-f]{12}\]/g

/** Without `markKey`, a mark could be worked out from a guess at its secret. */
export function redactorOf(first: (string | undefined)[], markKey = ''): Redactor {
  const spellings = new Set<string>()
  let pattern: RegExp | undefined

  function add(secrets: (string | undefined)[]): void {
    const { size } = spellings
    for (const secret of secrets) {
      if (!secret?.trim()) continue
      for (const spelling of spellingsOf(secret)) spellings.add(spelling)
    }
    if (spellings.size === size) return
    // Longest first, as one secret may begin with another.
    const longestFirst = [...spellings].toSorted((a, b) => b.length - a.length)
    pattern = new RegExp(longestFirst.map(escapeRegExp).join('|'), 'g')
  }

  const redact = (text: string): string => (pattern ? text.replace(pattern, HIDDEN).replace(MARK, HIDDEN) : text)

  function masker(scope: string): Masker {
    const markOf = memoize((spelling: string) => {
      const digest = createHmac('sha256', markKey)
        .update(JSON.stringify([scope, spelling]))
        .digest('hex')
      return `[redacted:${digest.slice(0, 12)}]`
    })
    const secretOf = (mark: string): string | undefined => [...spellings].find((each) => markOf(each) === mark)
    return {
      // A short value is likely part of ordinary words, which the reader needs whole.
      mask: (text) =>
        pattern ? text.replace(pattern, (found) => (found.length < SHORTEST_SECRET ? found : markOf(found))) : text,
      unmask: (text) =>
        (text.match(MARK) ?? []).every(secretOf) ? text.replace(MARK, (mark) => secretOf(mark) ?? mark) : null,
    }
  }

  function unfinished(text: string): string {
    const secrets = [...spellings]
    const longest = Math.max(0, ...secrets.map(({ length }) => length))
    let end = text.length
    // A cut may fall inside a whole secret and leave its beginning, so the search goes on from each cut.
    for (let start = end - 1; start >= 0 && end - start < longest; start--) {
      const tail = text.slice(start, end)
      if (secrets.some((secret) => secret !== tail && secret.startsWith(tail))) end = start
    }
    return redact(text.slice(0, end))
  }

  add(first)
  return Object.assign(redact, { add, unfinished, masker })
}
