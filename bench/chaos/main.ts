import { InvalidArgumentError, Option, program } from 'commander'
import type { DatabaseKind } from '../installation'
import { type ChaosOptions, runChaos } from './round'

const KINDS: DatabaseKind[] = ['embedded', 'postgres']

function upTo(most: number): (text: string) => number {
  return (text) => {
    const count = Number(text)
    if (Number.isInteger(count) && count >= 1 && count <= most) return count
    throw new InvalidArgumentError(`Expected a whole number from 1 to ${most}.`)
  }
}

const options = program
  .name('npm run chaos --')
  .description(
    'Kills and suspends real Studio processes, and counts at the agent and the tools what was lost, doubled or stuck.',
  )
  .addOption(new Option('--only <database>', 'one embedded node, or three on PostgreSQL').choices(KINDS))
  .option('--schedules <count>', 'all are due together', upTo(10_000), 1000)
  .option('--every <minutes>', 'between their slots; raise it on a slow machine', upTo(6), 1)
  .option('--slots <count>', 'fail if the kills take more slots than this', upTo(600), 30)
  .option('--kills <count>', 'at least this many for each database', upTo(3000), 50)
  .option('--ignore-keys', 'the agent ignores idempotency keys, to see the count fail')
  .parse()
  .opts<ChaosOptions & { only?: DatabaseKind }>()

for (const kind of options.only ? [options.only] : KINDS) {
  if (!(await runChaos(kind, options))) process.exitCode = 1
}
console.log(process.exitCode ? 'FAILED' : 'Passed: 0 lost, 0 doubled, 0 stuck')
