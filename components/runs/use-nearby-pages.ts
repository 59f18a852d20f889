import { useEffect, useState } from 'react'
import { useRead } from '@/components/data/use-read'
import type { InputOf, OutputOf } from '@/lib/server/runtime'

export type ListPage = OutputOf<'listRuns'> & { cursor?: string }

/**
 * The page of the list that is shown, and then those on either side of it. Cursors only lead forward, so the page
 * before is known only if the reader came through it.
 */
export function useNearbyPages(filter: InputOf<'listRuns'>, page: ListPage, enabled: boolean): ListPage[] {
  const [visited] = useState(() => new Map<string, ListPage & { filterKey: string }>())
  const filterKey = JSON.stringify(filter)
  useEffect(() => {
    visited.set(filterKey + page.cursor, { ...page, filterKey })
  })
  const before = [...visited.values()].filter((seen) => seen.filterKey === filterKey && seen.nextCursor === page.cursor)

  const cursor = page.nextCursor ?? undefined
  const { data, isPlaceholderData } = useRead(
    'listRuns',
    { ...filter, cursor },
    { enabled: enabled && Boolean(cursor) },
  )
  const after = cursor && data && !isPlaceholderData ? [{ ...data, cursor }] : []
  return [page, ...before, ...after]
}
