import { MAX_PAGE_SIZE } from '@/lib/base/page-size'
import type { Page } from '@/lib/base/paging'
import type { RunView } from '@/lib/subjects/runs/schemas'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { abbreviateTiming } from '@/lib/timing/abbreviate'
import { type ApiOptions, connect } from './api-client'
import { print, tell } from './output'
import { columns, wallTime } from './text'

interface ListOptions extends ApiOptions {
  agent?: string
  state?: string
  search?: string
  limit: number
}

export async function schedules(options: ListOptions): Promise<void> {
  const call = connect(options)
  const filter = { agent: options.agent, state: options.state?.toLowerCase(), search: options.search }
  const list = await collect(options.limit, (page) => call('listSchedules', { ...filter, ...page }))
  show(options, list, ['ID', 'AGENT', 'NAME', 'STATE', 'CRON', 'NEXT RUN', 'SOURCE'], scheduleRow, 'No schedules.')
}

export async function runs(options: ListOptions & { schedule?: string; from?: string; to?: string }): Promise<void> {
  const call = connect(options)
  const { agent, schedule: scheduleId, from, to, search } = options
  const filter = { agent, scheduleId, from, to, search, state: options.state?.toLowerCase() }
  let indexing = false
  const list = await collect(options.limit, async (page) => {
    const found = await call('listRuns', { ...filter, ...page })
    indexing ||= found.indexing === true
    return found
  })
  show(options, list, ['ID', 'DUE', 'AGENT', 'SCHEDULE', 'ORIGIN', 'STATE', 'TOKENS', 'WHY'], runRow, 'No runs.')
  if (indexing) tell('Studio is still preparing some runs for search, so they may be missing here. Try again shortly.')
}

export async function collect<Item>(
  most: number,
  read: (page: { limit: number; cursor?: string }) => Promise<Page<Item>>,
): Promise<Page<Item>> {
  const items: Item[] = []
  let cursor: string | undefined
  do {
    if (cursor) tell(`Read ${items.length}…`)
    const page = await read({ limit: Math.min(MAX_PAGE_SIZE, most - items.length), cursor })
    items.push(...page.items)
    cursor = page.nextCursor ?? undefined
  } while (cursor && items.length < most)
  return { items, nextCursor: cursor ?? null }
}

function show<Item>(
  options: ApiOptions,
  list: Page<Item>,
  header: string[],
  rowOf: (item: Item) => string[],
  none: string,
): void {
  if (options.json || list.items.length === 0) print(options, list, [none])
  else print(options, list, columns([header, ...list.items.map(rowOf)]))
  if (list.nextCursor) tell('There are more. Raise --limit to see them.')
}

function scheduleRow(schedule: ScheduleView): string[] {
  const { id, agent, name, state, pauseReason, timezone, nextRunAt, source } = schedule
  const next = nextRunAt ? wallTime(nextRunAt, timezone) : '-'
  return [id, agent, name, pauseReason ? `${state} (${pauseReason})` : state, abbreviateTiming(schedule), next, source]
}

function runRow(run: RunView): string[] {
  const { id, dueAt, missedThrough, slotCount, agent, scheduleName, origin, state, tokens, message, excerpt } = run
  const zone = run.timezone ?? 'UTC'
  const stretch = missedThrough ? `${slotCount} runs, through ${wallTime(missedThrough, zone)}. ` : ''
  const found = excerpt?.from === 'result' ? excerpt.before + excerpt.match + excerpt.after : null
  const why = stretch + [message, found].filter(Boolean).join(' ')
  return [id, wallTime(dueAt, zone), agent, scheduleName ?? '-', origin, state, String(tokens ?? '-'), why]
}
