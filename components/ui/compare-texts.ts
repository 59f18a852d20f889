import { type ChangeObject, diffLines, diffWordsWithSpace } from 'diff'

export interface DiffPart {
  kind: 'same' | 'removed' | 'added'
  text: string
}

/** Comparing takes time in the square of the edits. A count, unlike a timeout, gives server and browser one answer. */
const LIMIT = { maxEditLength: 600 }

/** Compares word by word. Texts that differ too much for that are compared by line, and failing that as wholes. */
export function compareTexts(before: string, after: string): DiffPart[] {
  const changes = diffWordsWithSpace(before, after, LIMIT) ?? diffLines(`${before}\n`, `${after}\n`, LIMIT)
  return (
    changes?.map(toPart) ?? [
      { kind: 'removed', text: `${before}\n` },
      { kind: 'added', text: `${after}\n` },
    ]
  )
}

function toPart({ added, removed, value: text }: ChangeObject<string>): DiffPart {
  if (added) return { kind: 'added', text }
  return { kind: removed ? 'removed' : 'same', text }
}
