import { useRead } from '@/components/data/use-read'
import { SECOND } from '@/lib/base/time'
import type { UsageFigures } from '@/lib/workflows/reports/usage/schemas'

const EVERY_MS = 30 * SECOND

/** This month's spending of a list's rows, by id. It is read after the page, so that a long list is no slower. */
export function useSpending(by: 'mission' | 'schedule', rows: { id: string }[]): Map<string, UsageFigures> {
  const ids = rows.map(({ id }) => id)
  const { data } = useRead('listSpending', { by, ids }, { enabled: ids.length > 0, everyMs: EVERY_MS })
  return new Map(data?.items.map((item) => [item.id, item]))
}
