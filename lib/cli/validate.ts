import { oneLine } from '@/lib/base/one-line'
import { unknownPlaceFaults } from '@/lib/workflows/config/calendar-entries'
import { nextRunsOf } from '@/lib/workflows/config/next-runs'
import { unknownPlaceholderFaults } from '@/lib/workflows/config/placeholders'
import { BadConfig } from '@/lib/workflows/config/problems'
import type { Config } from '@/lib/workflows/config/read'
import { fileRefusal, loadConfig } from './config-file'
import { nextRunLines } from './next-run-lines'
import { type OutputOptions, print } from './output'
import { counted } from './text'

const RUNS_SHOWN = 3

export async function validate(file: string, options: OutputOptions): Promise<void> {
  const now = new Date()
  const config = await loadConfig(file, { now })
    .then(requireKnownNames)
    .catch((error: unknown) => {
      if (!(error instanceof BadConfig)) throw error
      if (options.json) print(options, { valid: false, problems: error.problems }, [])
      throw fileRefusal(file, error.problems)
    })
  const agents = config.agents.map(({ slug, builtin, endpoint }) => ({
    name: slug,
    kind: endpoint?.kind ?? (builtin ? 'builtin' : 'remote'),
  }))
  const schedules = config.agents.flatMap(({ slug, schedules }) =>
    schedules.map(({ name, timing, policies, calendars }) => ({
      agent: slug,
      name,
      ...nextRunsOf({ timing, policies, calendars }, now, RUNS_SHOWN),
    })),
  )
  print(options, { valid: true, problems: [], agents, schedules }, [
    ...schedules.flatMap((each) => [
      `${each.agent}/${oneLine(each.name)}`,
      ...nextRunLines(each).map((line) => `  ${line}`),
      '',
    ]),
    `${file} is valid: ${counted(agents.length, 'agent')}, ${counted(schedules.length, 'schedule')}.`,
  ])
}

async function requireKnownNames(config: Config): Promise<Config> {
  const faults = [
    ...(await unknownPlaceFaults(config.calendars)),
    ...config.agents.flatMap(({ schedules }) => schedules.flatMap(unknownPlaceholderFaults)),
  ]
  if (faults.length > 0) throw new BadConfig(faults.map(config.locate))
  return config
}
