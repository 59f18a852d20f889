import { existsSync } from 'node:fs'
import { sortBy } from 'es-toolkit'
import { outlookOf } from '@/lib/config/outlook'
import { timingOf } from '@/lib/config/rules'
import { instantSchema } from '@/lib/core/schemas'
import { OperatorError } from '../operator-error'
import { loadConfig, onFile } from './config-file'
import { outlookLines } from './outlook-lines'
import { type OutputOptions, print } from './output'
import { columns, wallTime } from './text'

interface NextOptions extends OutputOptions {
  timezone?: string
  count: number
  after?: string
}

export async function next(subject: string, options: NextOptions): Promise<void> {
  const after = options.after === undefined ? new Date() : instantSchema.safeParse(options.after).data
  if (!after) throw new OperatorError('--after must be an instant with its zone, such as 2030-01-31T09:00:00Z.')
  if (/\.(ya?ml|json)$/i.test(subject) || existsSync(subject)) return nextOfFile(subject, options, after)

  const outlook = outlookOf(timingOf(subject, options.timezone, after), {}, after, options.count)
  print(options, outlook, outlookLines(outlook))
}

/** All of the file's schedules, in the order that they come due. */
async function nextOfFile(file: string, options: NextOptions, after: Date): Promise<void> {
  if (options.timezone) throw new OperatorError('--timezone is for an expression: a file names its own zones.')
  const { agents } = await onFile(file, () => loadConfig(file, { now: after }))
  const all = agents.flatMap(({ slug: agent, schedules }) =>
    schedules.flatMap(({ name: schedule, timing, policies }) =>
      outlookOf(timing, policies, after, options.count).next.map((at) => ({ at, agent, schedule, ...timing })),
    ),
  )
  const runs = sortBy(all, ['at']).slice(0, options.count)
  const rows = runs.map(({ at, timezone, agent, schedule }) => [wallTime(at, timezone), at, `${agent}/${schedule}`])
  print(options, { runs }, rows.length > 0 ? columns(rows) : [`${file} has no run to come.`])
}
