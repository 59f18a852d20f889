import { escapeRegExp } from 'es-toolkit'

/** Hides secrets in a text, also where a server echoes them inside JSON or an address. */
export interface Redactor {
  (text: string): string
  /** Hides these too from now on. Blank ones are ignored. */
  add(secrets: (string | undefined)[]): void
}

export function redactorOf(first: (string | undefined)[]): Redactor {
  const spellings = new Set<string>()
  let pattern: RegExp | undefined

  function add(secrets: (string | undefined)[]): void {
    const { size } = spellings
    for (const secret of secrets) {
      if (!secret?.trim()) continue
      spellings.add(secret).add(JSON.stringify(secret).slice(1, -1)).add(encodeURIComponent(secret))
    }
    if (spellings.size === size) return
    // Longest first, as one secret may begin with another.
    const longestFirst = [...spellings].toSorted((a, b) => b.length - a.length)
    pattern = new RegExp(longestFirst.map(escapeRegExp).join('|'), 'g')
  }

  add(first)
  return Object.assign((text: string) => (pattern ? text.replace(pattern, '[redacted]') : text), { add })
}
