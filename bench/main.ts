import { Option, program } from 'commander'
import { measureBuiltin } from './builtin'
import { type BurstOptions, measureBursts } from './burst'
import { measureCaching } from './caching'
import { measureIdle } from './idle'
import { measureLone } from './lone'
import { MEANWHILE } from './meanwhile'
import { PEERS } from './peers'
import { measureReads, PARTS } from './reads'
import { studioOn } from './studio'

const CONTENDERS = [studioOn('postgres'), studioOn('embedded'), ...PEERS]

const list = (text: string): string[] => text.split(',')

program.name('npm run bench --').description('Needs Linux, the PostgreSQL server programs and redis-server.')

program
  .command('burst', { isDefault: true })
  .description('How late N schedules start when they fall due together')
  .option('--sizes <list>', 'values of N', (text) => list(text).map(Number), [1, 1000, 10_000])
  .option('--rounds <count>', 'consecutive slots to measure', Number, 3)
  .option('--only <list>', `some of ${CONTENDERS.map(({ name }) => name).join(',')}`, list)
  .option('--mixed', 'Studio: mixed kinds of timing, expressions and zones')
  .option('--history <runs>', 'Studio: runs already stored', Number)
  .addOption(new Option('--meanwhile <use>', 'Studio: what a person loads meanwhile').choices(Object.keys(MEANWHILE)))
  .option('--hangs', 'one agent in ten never answers')
  .option('--job-ms <ms>', 'jobs run this long, and are followed meanwhile', Number)
  .action(({ only, ...options }: BurstOptions & { only?: string[] }) =>
    measureBursts(
      CONTENDERS.filter(({ name }) => only?.includes(name) ?? true),
      options,
    ),
  )

program
  .command('lone')
  .description('How late a lone schedule starts while many others are applied, paused and resumed, or exported')
  .option('--databases <list>', 'postgres, embedded or both', list, ['postgres', 'embedded'])
  .option('--size <count>', 'the other schedules', Number, 10_000)
  .option('--slots <count>', 'slots to measure in each case, 20 seconds apart', Number, 2)
  .action(measureLone)

program
  .command('builtin')
  .description('What Studio adds to each step of many built-in runs that fall due together')
  .option('--databases <list>', 'postgres, embedded or both', list, ['postgres', 'embedded'])
  .option('--size <count>', 'the runs', Number, 500)
  .action(measureBuiltin)

program
  .command('caching')
  .description("What a run of 10 steps with 20 tools costs with Anthropic's prompt caching, and without")
  .action(measureCaching)

program
  .command('idle')
  .description('CPU and memory with 10,000 schedules and nothing due')
  .action(async () => void (await Promise.all([measureIdle('postgres'), measureIdle('embedded')])))

program
  .command('reads')
  .description('How long pages, calls and commands take with little data and with much')
  .option('--databases <list>', 'postgres, embedded or both', list, ['postgres', 'embedded'])
  .option('--only <list>', `some of ${PARTS.join(',')}`, list, PARTS)
  .option('--samples <count>', 'times that each call is made', Number, 20)
  .option('--every-minute <schedules>', 'the million runs are those of this many per-minute schedules', Number)
  .option('--large-only', 'leave out the small size')
  .option('--wait', 'after seeding, wait for Enter before timing')
  .option('--all', 'list every call, and not only those that miss the goal')
  .action(measureReads)

await program.parseAsync()
