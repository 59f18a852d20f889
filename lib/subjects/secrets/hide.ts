import { attempt, sortBy, uniq } from 'es-toolkit'
import { SHORTEST_SECRET, spellingsOf } from '@/lib/base/spellings'
import { MAX_LABEL_LENGTH } from '@/lib/protocol/text'

const HIDDEN = '[redacted]'

/** A beginning of this length, and of half the value at least, is taken for the value wherever it is. */
const TELLING_LENGTH = 16
/** At the end of a text that may have been cut, a beginning of this length is. */
const TELLING_AT_END = 4

type Span = [start: number, end: number]

/**
 * Hides the values in every spelling and letter case. Drivers cut an agent's texts to size before this sees them, and
 * agents cut their own, so it also hides what a cut has left of a value.
 */
export function hiderOf(values: string[]): (text: string) => string {
  const spellings = uniq(values.flatMap(withCredential).flatMap(spellingsOf).map(foldCase))
  return (text) => {
    if (text.length < SHORTEST_SECRET) return text
    const folded = foldCase(text)
    const spans = spellings.flatMap((spelling) => [...spansOf(spelling, folded)])
    let [shown, from] = ['', 0]
    for (const [start, end] of sortBy(spans, [([start]) => start])) {
      if (start >= from) shown += text.slice(from, start) + HIDDEN
      from = Math.max(from, end)
    }
    return shown + text.slice(from)
  }
}

/** An error may quote only the password of an address, or only the token of an `Authorization` header. */
function withCredential(value: string): string[] {
  const [, password] = attempt(() => decodeURIComponent(new URL(value).password))
  const credential = password || /^(?:Bearer|Basic|Token) +(\S+)$/i.exec(value)?.[1] || ''
  return credential.length >= SHORTEST_SECRET ? [value, credential] : [value]
}

function* spansOf(spelling: string, text: string): Generator<Span> {
  const telling = spelling.slice(0, Math.max(TELLING_LENGTH, Math.ceil(spelling.length / 2)))
  for (let start = text.indexOf(telling); start >= 0; start = text.indexOf(telling, start + telling.length)) {
    let length = telling.length
    while (length < spelling.length && text[start + length] === spelling[length]) length++
    yield [start, start + length]
  }
  // No limit is shorter than a label's.
  if (text.length < MAX_LABEL_LENGTH) return
  const head = spelling.slice(0, TELLING_AT_END)
  for (
    let start = text.indexOf(head, text.length - telling.length);
    start >= 0;
    start = text.indexOf(head, start + 1)
  ) {
    if (spelling.startsWith(text.slice(start))) return yield [start, text.length]
  }
}

/** Keeps every position. İ is the one letter that lower case would make longer. */
function foldCase(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase()
}
