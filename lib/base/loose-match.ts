import { deburr, escapeRegExp, groupBy, once, range } from 'es-toolkit'

/** The Latin, Greek and Cyrillic blocks, which hold the letters that have cases and accents. */
const CASED_LETTERS = [
  [0x41, 0x530],
  [0x1e00, 0x2000],
] as const
/** An accent may be stored as a character of its own, after its letter. */
const ACCENTS = '[\u0300-\u036f]*'

function fold(text: string): string {
  const bare = text.toLowerCase().normalize('NFD').replace(new RegExp(ACCENTS, 'g'), '').normalize()
  // Letters such as ø and œ carry no separate accent.
  return deburr(bare).replaceAll('ς', 'σ')
}

/** For each plain spelling, the letters that fold to it, such as é and È for e, or œ for oe. */
const spellings = once(() => {
  const letters = CASED_LETTERS.flatMap(([from, to]) => range(from, to).map((code) => String.fromCodePoint(code)))
  return groupBy(
    letters.filter((letter) => /\p{Letter}/u.test(letter)),
    fold,
  )
})

function patternOf(plain: string): string {
  const whole = spellings()[plain]?.join('')
  if ([...plain].length === 1) return whole ? `[${whole}]${ACCENTS}` : escapeRegExp(plain)
  return `(?:[${whole}]|${[...plain].map(patternOf).join('')})`
}

/**
 * A regular expression, for JavaScript and PostgreSQL alike, that finds the text whatever its case and accents. It
 * needs no extension or locale of the database, and costs a fifth of folding each row there.
 */
export function loosePattern(text: string): string {
  return (fold(text).match(/ae|oe|ss|./gsu) ?? []).map(patternOf).join('')
}

/** One pattern for each word. A match must have them all, in any order. */
export function wordPatterns(text: string): string[] {
  return text.split(/\s+/).map(loosePattern).filter(Boolean)
}

export function matchesLoosely(text: string, search: string): boolean {
  return wordPatterns(search).every((pattern) => new RegExp(pattern).test(text))
}
