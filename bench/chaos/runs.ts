import type { RunView } from '@/lib/subjects/runs/schemas'
import type { Rest } from '@/test/rest'

export async function listRuns(rest: Rest, filter: string, cursor?: string): Promise<RunView[]> {
  const query = `limit=500${filter}${cursor ? `&cursor=${encodeURIComponent(cursor)}` : ''}`
  const { items, nextCursor } = await rest<'listRuns'>(`GET /api/runs?${query}`)
  return nextCursor ? [...items, ...(await listRuns(rest, filter, nextCursor))] : items
}
