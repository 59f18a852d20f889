import type { TimingKind } from './timing'

/** The timing in a few characters, for a column or a heading of the command line. */
export function abbreviateTiming({ cron, every, at, after }: Partial<Record<TimingKind, string | null>>): string {
  return cron ?? (every ? `every ${every}` : at ? `at ${at}` : `after ${after}`)
}
