import type { Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import { MAX_RESULT_LENGTH } from '@/lib/protocol/job-state'
import type { RunView } from '@/lib/subjects/runs/schemas'
import { locate } from './words'

type Excerpt = NonNullable<RunView['excerpt']>

const BEFORE = 40
const AFTER = 100
const MAX_MATCH = 200
/** Most hits show within this much of their result, so the rest is read only for the others. */
const OPENING = 2000
/** Bounds the text that one page reads in full. Its further hits show the opening of their result. */
const MAX_BYTES_READ = 500_000

export function excerptOf(from: Excerpt['from'], text: string, search: string): Excerpt | null {
  const found = locate(text, search)
  return found && around(from, text, found.start, Math.min(found.end, found.start + MAX_MATCH))
}

function around(from: Excerpt['from'], text: string, start: number, end: number): Excerpt {
  const [first, last] = [Math.max(0, start - BEFORE), end + AFTER]
  // A cut may fall inside a character, whose half is dropped.
  const part = (since: number, until: number): string =>
    text
      .slice(since, until)
      .replace(/\p{Surrogate}/gu, '')
      .replace(/\s+/g, ' ')
  return {
    from,
    before: first > 0 ? `…${part(first, start).replace(/^\S{0,15} /, '')}` : part(first, start).trimStart(),
    match: part(start, end),
    after: last < text.length ? `${part(end, last).replace(/ \S{0,15}$/, '')}…` : part(end, last).trimEnd(),
  }
}

function selectResults(tx: Tx, ids: string[], length: number): Promise<{ id: string; text: string; bytes: number }[]> {
  return tx.$queryRaw`
    SELECT id, substr(result, 1, ${length}::int) AS text, octet_length(result) AS bytes FROM runs
    WHERE ${anyOf('id', ids)} AND result IS NOT NULL ORDER BY "dueAt" DESC, id DESC`
}

/** Gives each hit the place where a word was found: in its message if that has one, or else in its result. */
export async function withExcerpts(tx: Tx, runs: RunView[], search: string): Promise<RunView[]> {
  const excerpts = new Map(runs.map(({ id, message }) => [id, excerptOf('message', message ?? '', search)]))
  const lacking = runs.flatMap(({ id }) => (excerpts.get(id) ? [] : id))
  const deeper: string[] = []
  let bytesLeft = MAX_BYTES_READ
  for (const { id, text, bytes } of await selectResults(tx, lacking, OPENING)) {
    const excerpt = excerptOf('result', text, search)
    excerpts.set(id, excerpt ?? around('result', text, 0, 0))
    if (excerpt || bytes > bytesLeft) continue
    deeper.push(id)
    bytesLeft -= bytes
  }
  for (const { id, text } of deeper.length > 0 ? await selectResults(tx, deeper, MAX_RESULT_LENGTH) : []) {
    excerpts.set(id, excerptOf('result', text, search) ?? around('result', text, 0, 0))
  }
  return runs.map((run) => ({ ...run, excerpt: excerpts.get(run.id) ?? null }))
}
