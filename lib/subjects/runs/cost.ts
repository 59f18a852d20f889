import type { RunRow } from './row'
import type { RunView } from './schemas'

/** What a built-in run used of one model. */
export interface ModelUsage {
  /** Null for the default provider. */
  provider: string | null
  model: string
  tokens: number
  /** In dollars, as an exact decimal. Null when none of its calls had a price. */
  cost: string | null
  unpricedTokens: number
}

type Costed = Pick<RunRow, 'cost' | 'usageCost' | 'unpricedTokens'>

/** A job's own total covers the whole job, so its usage counts only where it gave none. */
export function viewCost({ cost, usageCost, unpricedTokens }: Costed): Pick<RunView, 'cost' | 'unpricedTokens'> {
  return cost === null
    ? { cost: usageCost?.toNumber() ?? null, unpricedTokens }
    : { cost: Number(cost), unpricedTokens: 0 }
}
