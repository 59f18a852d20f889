import { existsSync } from 'node:fs'
import { sortBy, uniq } from 'es-toolkit'
import { readInstant } from '@/lib/base/instant'
import { OperatorError } from '@/lib/base/operator-error'
import { say } from '@/lib/base/phrase'
import type { TypedTiming } from '@/lib/timing/read'
import type { OnDayOff } from '@/lib/timing/timing'
import { caveatsOf, nextRunsOf } from '@/lib/workflows/config/next-runs'
import { timingOf } from '@/lib/workflows/config/rules'
import { loadConfig, onFile } from './config-file'
import { nextRunLines } from './next-run-lines'
import { type OutputOptions, print } from './output'
import { columns, wallTime } from './text'

interface NextOptions extends OutputOptions {
  timezone?: string
  count: number
  after?: string
  startsAt?: string
  onDayOff?: OnDayOff
}

export async function next(subject: string, options: NextOptions): Promise<void> {
  const after = instantOption('--after', options.after) ?? new Date()
  if (/\.(ya?ml|json)$/i.test(subject) || existsSync(subject)) return nextOfFile(subject, options, after)

  const timing = timingOf({ ...kindOf(subject), timezone: options.timezone }, after)
  const policies = { startsAt: instantOption('--starts-at', options.startsAt), onDayOff: options.onDayOff }
  const nextRuns = nextRunsOf({ timing, policies }, after, options.count)
  print(options, nextRuns, nextRunLines(nextRuns))
}

/** An interval follows the word `every` or is a number with a unit, and an instant follows `at`. All else is cron. */
function kindOf(subject: string): TypedTiming {
  const [, instant] = /^\s*at\s+(\d{4}-.*)/i.exec(subject) ?? []
  if (instant) return { at: instantOption('at', instant) }
  return /^\s*(@?every\s+\d|\d+\s*[a-z]+\s*$)/i.test(subject) ? { every: subject } : { cron: subject }
}

function instantOption(field: string, text: string | undefined): Date | undefined {
  const instant = text === undefined ? undefined : readInstant(text)
  if (instant === undefined || instant instanceof Date) return instant
  throw new OperatorError(say('en', 'api.field.instant', { field, problem: instant }))
}

/** All of the file's schedules, in the order that they come due. */
async function nextOfFile(file: string, options: NextOptions, after: Date): Promise<void> {
  if (options.timezone) throw new OperatorError('--timezone is for an expression: a file names its own zones.')
  if (options.startsAt || options.onDayOff)
    throw new OperatorError('--starts-at and --on-day-off are not for a file, which gives its own.')
  const { agents } = await onFile(file, () => loadConfig(file, { now: after }))
  const all = agents.flatMap(({ slug: agent, schedules }) =>
    schedules.flatMap((each) => {
      const { cron, every, timezone } = each.timing
      const known = { agent, schedule: each.name, cron, every: every ?? undefined, timezone }
      return nextRunsOf(each, after, options.count).next.map((at) => ({ at, ...known, notes: caveatsOf(each) }))
    }),
  )
  const runs = sortBy(all, ['at']).slice(0, options.count)
  const rows = runs.map(({ at, timezone, agent, schedule }) => [wallTime(at, timezone), at, `${agent}/${schedule}`])
  const notes = runs.flatMap(({ agent, schedule, notes }) =>
    notes.map((note) => `Note on ${agent}/${schedule}: ${note}`),
  )
  print(options, { runs }, rows.length > 0 ? [...columns(rows), ...uniq(notes)] : [`${file} has no run to come.`])
}
