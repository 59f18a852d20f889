import { stringify } from 'csv-stringify/sync'
import type { Actor } from '@/lib/base/actor'
import type { Page } from '@/lib/base/paging'
import type { Studio } from '@/lib/context/studio'
import { listAudit } from '@/lib/subjects/audit/list'
import type { AuditEntryView, AuditFilter } from '@/lib/subjects/audit/schemas'
import type { RunFilter, RunView } from '@/lib/subjects/runs/schemas'
import { listRunsWithoutExcerpts } from '@/lib/workflows/history/list'
import { catchUpFully } from '@/lib/workflows/history/search/indexing'
import type { UsageFilter, UsageItem } from './usage/schemas'
import { listAllUsage } from './usage/usage'

/** Few enough that a start never waits long for the embedded database, which serves one transaction at a time. */
export const EXPORT_PAGE_SIZE = 250

const RUN_COLUMNS: (keyof RunView)[] = [
  'id',
  'dueAt',
  'scheduledFor',
  'missedThrough',
  'startedAt',
  'finishedAt',
  'state',
  'reason',
  'message',
  'origin',
  'requestedBy',
  'scheduleId',
  'scheduleName',
  'missionId',
  'missionName',
  'agent',
  'attemptCount',
  'tokens',
  'cost',
  'slotCount',
  'unpricedTokens',
  'tryNumber',
  'repeatedSlot',
]

const USAGE_COLUMNS: (keyof UsageItem)[] = ['name', 'runs', 'tokens', 'cost', 'unpricedRuns', 'displayName', 'id']

const AUDIT_COLUMNS: (keyof AuditEntryView)[] = [
  'id',
  'at',
  'authorId',
  'authorName',
  'via',
  'action',
  'subjectId',
  'subjectName',
  'details',
]

export async function exportRuns(studio: Studio, actor: Actor, filter: RunFilter): Promise<AsyncIterable<string>> {
  if (filter.search) await catchUpFully(studio, actor.workspaceId)
  return toCsv(RUN_COLUMNS, (cursor) =>
    listRunsWithoutExcerpts(studio, actor, { ...filter, cursor, limit: EXPORT_PAGE_SIZE }),
  )
}

export function exportUsage(studio: Studio, actor: Actor, filter: UsageFilter): Promise<AsyncIterable<string>> {
  return toCsv(USAGE_COLUMNS, async () => ({ items: await listAllUsage(studio, actor, filter), nextCursor: null }))
}

export function exportAudit(studio: Studio, actor: Actor, filter: AuditFilter): Promise<AsyncIterable<string>> {
  return toCsv(AUDIT_COLUMNS, (cursor) => listAudit(studio, actor, { ...filter, cursor, limit: EXPORT_PAGE_SIZE }))
}

/** Reads the first page at once, so that a refusal comes before any byte, and the others as the reader keeps up. */
async function toCsv<Row>(
  columns: (keyof Row & string)[],
  readPage: (cursor?: string) => Promise<Page<Row>>,
): Promise<AsyncIterable<string>> {
  const options = { columns, escape_formulas: true, record_delimiter: 'windows', quote_record_delimiter: true } as const
  let page = await readPage()
  async function* chunks(): AsyncIterable<string> {
    // Without the byte order mark, Excel does not read the file as UTF-8.
    yield stringify(page.items, { ...options, header: true, bom: true })
    while (page.nextCursor) {
      page = await readPage(page.nextCursor)
      yield stringify(page.items, options)
    }
  }
  return chunks()
}
