import { intersection, maxBy, memoize, orderBy, uniq, uniqBy } from 'es-toolkit'
import type { Locale } from '@/lib/base/locale'
import type { Studio } from '@/lib/context/studio'
import { describeRun } from '@/lib/subjects/runs/sentence'
import { RUN_REASONS, type RunReason } from '@/lib/subjects/runs/states'
import { type RunSelection, selectReach } from '../selection-sql'
import { catchUp } from './indexing'
import { clausesOfFilters, clausesOfTerms } from './lexemes'
import { findRare } from './rare'
import {
  type Position,
  type Range,
  selectBlocks,
  selectEndedFor,
  selectHits,
  selectMatched,
  selectUsedReasons,
} from './search-sql'
import { keysOf, meets, type Term, termsOf } from './words'

interface Search {
  search: string
  /** The language in which the reader sees Studio's own sentence on why a run ended. */
  locale: Locale
  before?: Position
  limit: number
}

interface Found {
  /** Newest first. */
  hits: Position[]
  /** Whether the index still lacks some runs. */
  indexing: boolean
}

const keysOfReasons = memoize((locale: Locale) =>
  RUN_REASONS.map((reason) => ({ reason, keys: keysOf(describeRun({ reason, detail: null }, locale) ?? '') })),
)

function reasonsWith(term: Term, locale: Locale): RunReason[] {
  return keysOfReasons(locale).flatMap(({ reason, keys }) => (keys.some((key) => meets(key, term)) ? reason : []))
}

/** The latest of the selected runs that have every word in their result, their error or the sentence of their reason. */
export async function searchRuns(
  { db }: Pick<Studio, 'db'>,
  selection: RunSelection,
  { search, locale, before, limit }: Search,
): Promise<Found> {
  const terms = termsOf(search)
  if (terms.length === 0) return { hits: [], indexing: false }
  const { queued, backlog } = await catchUp(db, selection.workspaceId)
  const used = await selectUsedReasons(
    db,
    selection.workspaceId,
    uniq(terms.flatMap((term) => reasonsWith(term, locale))),
  )
  const sought = terms.map((term) => ({ ...term, reasons: intersection(reasonsWith(term, locale), used) }))

  let hits: Position[] = []
  const range: Range = { since: await selectReach(db, selection), before, limit }
  function keep(found: Position[]): void {
    const all = uniqBy([...hits, ...found], ({ id }) => id)
    hits = orderBy(all, [({ dueAt }) => dueAt.getTime(), 'id'], ['desc', 'desc']).slice(0, limit)
    // Once there are enough, only a later run can take the place of one.
    range.since = hits[limit - 1]?.dueAt ?? range.since
  }

  // Runs with a reason and no text, such as most skipped ones, are not in the index.
  for (const reason of used.filter((each) => sought.every(({ reasons }) => reasons.includes(each)))) {
    keep(await selectEndedFor(db, selection, reason, range))
  }
  let blocks = await selectBlocks(db, selection, range)
  const all = uniq([...clausesOfTerms(sought), ...clausesOfFilters(selection)])
  // The latest block may hold only a few runs, in which common words would seem rare.
  const sample = maxBy(blocks, ({ runs }) => runs)
  const query = { all, rare: sample ? await findRare(all, (sets) => selectMatched(db, sets, sample)) : [] }
  // The blocks of one day can overlap in time, so those that follow may still hold later runs.
  while (blocks.length > 0) {
    const found = await selectHits(db, selection, query, blocks, range)
    keep(found.map(({ id, dueAt }) => ({ id, dueAt })))
    if (found.length < limit) break
    blocks = blocks.slice(found.at(-1)?.read).filter(({ last }) => !range.since || last >= range.since)
  }
  return { hits, indexing: queued || backlog }
}
