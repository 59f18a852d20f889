import type { UsageSums } from '@/lib/workflows/history/usage-tally-sql'
import type { UsageFigures } from './schemas'

const NO_RUNS: UsageSums = { runs: 0, metered: 0, priced: 0, tokens: 0, cost: 0 }

export function viewFigures({ runs, metered, priced, tokens, cost }: UsageSums = NO_RUNS): UsageFigures {
  // A few runs that were free must not make the unpriced ones beside them look free too.
  const isUnpriced = priced < runs && cost === 0
  return { runs, tokens: metered > 0 ? tokens : null, cost: isUnpriced ? null : cost, unpricedRuns: runs - priced }
}
