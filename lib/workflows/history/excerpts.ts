import type { Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import type { RunView } from '@/lib/subjects/runs/schemas'

const AROUND = 60

export async function withExcerpts(tx: Tx, runs: RunView[], search: string): Promise<RunView[]> {
  const [word = ''] = search.toLowerCase().split(/\s+/)
  const ids = runs.map(({ id }) => id)
  const found = await tx.$queryRaw<{ id: string; from: 'result' | 'message'; text: string }[]>`
    SELECT DISTINCT ON (id) id, "from", substr(text, greatest(1, place - ${AROUND}::int), ${word.length + 2 * AROUND}::int) AS text
    FROM runs, LATERAL (VALUES ('message', detail), ('result', result)) texts("from", text), strpos(lower(text), ${word}) place
    WHERE ${anyOf('id', ids)} AND place > 0 ORDER BY id, "from"`
  return runs.map((run) => {
    const hit = found.find(({ id }) => id === run.id)
    if (!hit) return run
    const { from, text } = hit
    const start = text.toLowerCase().indexOf(word)
    const end = start + word.length
    return {
      ...run,
      excerpt: { from, before: text.slice(0, start), match: text.slice(start, end), after: text.slice(end) },
    }
  })
}
