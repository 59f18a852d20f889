import { type Dates, datesOf, type Period, periodNamed } from '@/components/ui/periods'

/** What the address asks for, in dates of UTC. Typed dates win over a named period, and have none. */
export function readPeriod({ period, from, to }: Dates & { period?: string }, now: Date): Dates & { period?: Period } {
  if (from || to) return { from, to }
  const named = periodNamed(period) ?? 'thisMonth'
  return { period: named, ...datesOf(named, now, 'UTC') }
}
