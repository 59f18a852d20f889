import { type Command, InvalidArgumentError, type Option } from 'commander'
import { ON_DAY_OFF } from '@/lib/timing/timing'

const MAX_COUNT = 1000
const MAX_ROWS = 100_000

function upTo(max: number): (text: string) => number {
  return (text) => {
    if (/^\s*\d+\s*$/.test(text) && Number(text) >= 1 && Number(text) <= max) return Number(text)
    throw new InvalidArgumentError(`Give a whole number from 1 to ${max}.`)
  }
}

function examples(...lines: string[]): string {
  return ['', 'Examples:', ...lines.map((line) => `  ${line}`)].join('\n')
}

/** The commands that need neither a database nor a running Studio. */
export function addFileCommands(program: Command, json: Option): void {
  program
    .command('validate')
    .description('Check a studio.yaml offline, and show when its schedules run.')
    .argument('<file>')
    .addOption(json)
    .addHelpText('after', '\nExits with 1 when the file has errors; each is listed with its line and column.')
    .action(async (file, options) => (await import('./validate')).validate(file, options))

  program
    .command('next')
    .description('Show the next runs of a cron expression, an interval or a studio.yaml, offline.')
    .argument('<expression-or-file>')
    .option('--timezone <zone>', 'the expression’s zone, such as Europe/Paris (default: UTC)')
    .option('--starts-at <instant>', 'what an interval is counted from (default: the next minute)')
    .addOption(program.createOption('--on-day-off <choice>', 'move runs off weekends').choices(ON_DAY_OFF))
    .option('--count <number>', 'how many runs', upTo(MAX_COUNT), 5)
    .option('--after <instant>', 'such as 2030-01-31T09:00:00Z (default: now)')
    .addOption(json)
    .showHelpAfterError("Put an expression in quotes, as in: studio next '0 9 * * MON'")
    .addHelpText(
      'after',
      examples(
        "studio next '0 9 * * MON' --timezone Europe/Paris",
        "studio next 'every 2w' --starts-at 2030-01-07T09:00:00Z",
        'studio next studio.yaml',
      ),
    )
    .action(async (subject, options) => (await import('./next')).next(subject, options))
}

/** The commands that go through the API of a running Studio. */
export function addApiCommands(program: Command, json: Option): void {
  function overApi(name: string): Command {
    return program
      .command(name)
      .option('--url <address>', 'the running Studio (default: STUDIO_URL, or http://127.0.0.1:3000)')
      .option('--key <key>', 'an API key (default: STUDIO_API_KEY, which other users cannot see)')
      .addOption(json)
  }

  function onSchedule(name: string, id = 'a schedule’s id'): Command {
    return overApi(name)
      .argument('<agent-or-id>', `an agent’s name, or ${id}`)
      .argument('[schedule]', 'the schedule’s name, when the agent has several')
  }

  overApi('apply')
    .description('Make a running Studio match a studio.yaml. Needs an admin’s key.')
    .argument('<file>')
    .option('--dry-run', 'show the difference, and change nothing')
    .option('-y, --yes', 'remove without asking')
    .addHelpText('after', '\nExits with 2, having changed nothing, when a removal is not confirmed.')
    .addHelpText('after', examples('studio apply studio.yaml --dry-run', 'studio apply studio.yaml --yes'))
    .action(async (file, options) => (await import('./apply')).apply(file, options))

  overApi('export')
    .description('Print the declared agents and schedules as a studio.yaml. Needs an admin’s key.')
    .addHelpText('after', examples('studio export > exported.yaml'))
    .action(async (options) => (await import('./export')).exportFile(options))

  overApi('schedules')
    .description('List schedules.')
    .option('--agent <name>', 'only this agent’s')
    .option('--state <state>', 'active, paused or ended')
    .option('--search <text>', 'only those whose name has this text')
    .option('--limit <number>', 'the most to list', upTo(MAX_ROWS), 1000)
    .action(async (options) => (await import('./lists')).schedules(options))

  overApi('runs')
    .description('List runs, newest first.')
    .option('--agent <name>', 'only this agent’s')
    .option('--schedule <id>', 'only this schedule’s')
    .option('--state <state>', 'such as running, succeeded, failed or skipped')
    .option('--search <words>', 'only those whose result or error has these words')
    .option('--from <instant>', 'due at or after, such as 2030-01-31T00:00:00Z')
    .option('--to <instant>', 'due at or before')
    .option('--limit <number>', 'the most to list', upTo(MAX_ROWS), 20)
    .action(async (options) => (await import('./lists')).runs(options))

  onSchedule('trigger')
    .description('Run a schedule now.')
    .option('--wait', 'follow the run to its end, and print its result')
    .option('--idempotency-key <key>', 'repeating a command with the same key starts nothing more')
    .addHelpText('after', '\nWith --wait, exits with 3 when the run ends without succeeding.')
    .addHelpText('after', examples('studio trigger writing-tips', 'studio trigger report-writer month-end --wait'))
    .action(async (target, name, options) => (await import('./trigger')).trigger(target, name, options))

  onSchedule('pause')
    .description('Pause a schedule. Its runs that have not begun are cancelled.')
    .option('--until <instant>', 'resume by itself then, such as 2030-01-31T09:00:00Z')
    .option('--note <text>', 'why, for its owners and its history')
    .addHelpText('after', examples("studio pause report-writer month-end --note 'Closing the books'"))
    .action(async (target, name, options) => (await import('./pause')).pause(target, name, options))

  onSchedule('resume')
    .description('Resume a schedule from its next slot.')
    .addHelpText('after', examples('studio resume report-writer month-end'))
    .action(async (target, name, options) => (await import('./pause')).resume(target, name, options))

  onSchedule('explain')
    .description('Say what happened to a schedule at an instant, or will, and why.')
    .option('--at <instant>', 'such as 2030-01-31T09:00+01:00 (default: its latest slot)')
    .addHelpText('after', examples('studio explain report-writer month-end --at 2030-01-31T09:00+01:00'))
    .action(async (target, name, options) => (await import('./explain')).explain(target, name, options))

  onSchedule('result', 'the id of a run or a schedule')
    .description('Print a run’s result, or a schedule’s latest.')
    .option('--wait', 'follow a run that has not ended')
    .addHelpText('after', '\nExits with 3 when the run ended without succeeding, and with 4 when it has not ended.')
    .addHelpText('after', examples('studio result report-writer month-end > report.md'))
    .action(async (target, name, options) => (await import('./result')).result(target, name, options))
}
