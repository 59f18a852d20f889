import { deburr, uniq } from 'es-toolkit'

// How text becomes search keys. PostgreSQL's own parsers follow the server's locale, and do not split Japanese.

/** Longer words are told apart by this many characters. */
const MAX_WORD_LENGTH = 64

/** A long text is looked through in parts, which overlap so that a match is whole in one of them. */
const PART = 2000
const OVERLAP = 250

/** These scripts put no spaces between words, or join several into one, so each character counts as a word. */
const UNSPACED = String.raw`\p{sc=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}`
const SPACED_LETTER = `[[\\p{L}\\p{N}]--[${UNSPACED}]]`
const WORD = new RegExp(
  `${SPACED_LETTER}[${SPACED_LETTER}\\p{M}]*|[\\p{L}\\p{N}][\\p{M}ﾞﾟ]*|\\p{Extended_Pictographic}`,
  'gv',
)
/** The accents of Latin, Greek and Cyrillic, the vowel marks of Hebrew and Arabic, and the selectors of a glyph. */
const ACCENT = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\p{Variation_Selector}/gu
const NOT_OF_A_WORD = /[^\p{L}\p{N}\p{M}\p{Extended_Pictographic}]/gu
const PLAIN = /^[a-z\d]*$/i

/** Words with no space between them, such as those of an address, a date or a Japanese sentence. */
type Chain = Word[]

interface Place {
  start: number
  end: number
}

interface Word extends Place {
  folded: string
}

/** One thing that a search asks for: a key, or any key that begins with it. */
export interface Term {
  key: string
  isPrefix: boolean
}

/** The letters and digits of a text, without case, accents or width. */
function fold(text: string): string {
  if (PLAIN.test(text)) return text.toLowerCase()
  const lower = text.normalize('NFKD').toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ')
  return deburr(lower.replace(ACCENT, '')).normalize('NFC').replace(NOT_OF_A_WORD, '')
}

function chainsOf(text: string): Chain[] {
  const chains: Chain[] = []
  let chain: Chain = []
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    const folded = cut(fold(word))
    if (!folded) continue
    const previous = chain.at(-1)
    if (!previous || /\s/.test(text.slice(previous.end, start))) {
      chain = []
      chains.push(chain)
    }
    chain.push({ folded, start, end: start + word.length })
  }
  return chains
}

function cut(word: string): string {
  return word.length > MAX_WORD_LENGTH ? [...word].slice(0, MAX_WORD_LENGTH).join('') : word
}

/** Each word with the next of its chain, if any. A key so begins with its word, and also says what follows it. */
function keysOfChain(chain: Chain): string[] {
  return chain.map(({ folded }, index) => (index + 1 < chain.length ? `${folded}-${chain[index + 1]?.folded}` : folded))
}

function termsOfChain(chain: Chain): Term[] {
  const keys = keysOfChain(chain).slice(0, Math.max(1, chain.length - 1))
  return keys.map((key, index) => ({ key, isPrefix: index === keys.length - 1 }))
}

/** What a text can be found by. No key holds a space, a quote or a backslash. */
export function keysOf(text: string): string[] {
  return uniq(chainsOf(text).flatMap(keysOfChain))
}

/** A text is found if it has all of these. */
export function termsOf(search: string): Term[] {
  return chainsOf(search).flatMap(termsOfChain)
}

export function meets(key: string, term: Term): boolean {
  return term.isPrefix ? key.startsWith(term.key) : key === term.key
}

/** Where a text first has one of the search's words, together with the search's other words that stand beside it there. */
export function locate(text: string, search: string): Place | null {
  const wanted = chainsOf(search).map((chain) => chain.map(({ folded }) => folded).join(''))
  for (let from = 0; from < text.length; from += PART - OVERLAP) {
    const part = text.slice(from, from + PART)
    // Splitting into words is slow, so it is done only where the letters are.
    const letters = fold(part)
    const found = wanted.some((each) => letters.includes(each.slice(0, MAX_WORD_LENGTH))) && locateInPart(part, search)
    const isCut = found && found.end === PART && found.start > PART - OVERLAP
    if (found && !isCut) return { start: from + found.start, end: from + found.end }
  }
  return null
}

function locateInPart(text: string, search: string): Place | null {
  const sought = chainsOf(search).flat()
  const openings = chainsOf(search).map((chain) => ({ from: chain[0]?.start ?? 0, terms: termsOfChain(chain) }))
  const chains = chainsOf(text)
  const words = chains.flat()
  const keys = chains.flatMap(keysOfChain)
  // The longest word says the most about why the text was found.
  openings.sort((one, other) => lengthOf(other.terms) - lengthOf(one.terms))
  for (const { from, terms } of openings) {
    const at = keys.findIndex((_, index) => terms.every((term, offset) => meets(keys[index + offset] ?? '', term)))
    if (at < 0) continue
    const own = sought.findIndex(({ start }) => start === from)
    const agrees = (offset: number): boolean => {
      const wanted = sought[own + offset]
      return wanted !== undefined && words[at + offset]?.folded.startsWith(wanted.folded) === true
    }
    let [back, on] = [0, 0]
    while (agrees(back - 1)) back--
    while (agrees(on + 1)) on++
    return { start: (words[at + back] as Word).start, end: (words[at + on] as Word).end }
  }
  return null
}

function lengthOf(terms: Term[]): number {
  return terms.map(({ key }) => key).join('').length
}
