import { Prisma } from '@/lib/db/client'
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

/** What counts against a cap, to which an unpriced run adds nothing. */
export function costOf({ cost, usageCost }: Pick<RunRow, 'cost' | 'usageCost'>): Prisma.Decimal {
  return new Prisma.Decimal(cost ?? usageCost ?? 0)
}

/** One model call, or one usage record. */
export interface Charge {
  /** Null for a record in another unit. */
  tokens: number | null
  /** In dollars. Null when it has no price. */
  cost: Prisma.Decimal | string | null
}

export const CHARGED_COLUMNS = [
  ...(['id', 'agentId', 'workspaceId', 'missionId', 'provider', 'model'] as const),
  ...(['tokens', 'cost', 'usageCost', 'unpricedTokens', 'modelUsage'] as const),
]

export type ChargedRow = Pick<RunRow, (typeof CHARGED_COLUMNS)[number]>

/** A built-in run's charge is for its latest model call, whose provider and model the run names. */
export function afterCharge(run: ChargedRow, charge: Charge): ChargedRow {
  const { tokens, cost: usageCost, unpricedTokens } = add({ ...run, cost: run.usageCost }, charge)
  return { ...run, tokens, usageCost, unpricedTokens, modelUsage: addToModel(run, charge) }
}

function addToModel({ provider, model, modelUsage }: ChargedRow, charge: Charge): ModelUsage[] | null {
  if (!model || !charge.tokens) return modelUsage
  const all = modelUsage ?? []
  const before = all.find((each) => each.provider === provider && each.model === model)
  const { tokens, cost, unpricedTokens } = add(before ?? { tokens: 0, cost: null, unpricedTokens: 0 }, charge)
  const after = { provider, model, tokens: tokens ?? 0, cost: cost?.toFixed() ?? null, unpricedTokens }
  return before ? all.map((each) => (each === before ? after : each)) : [...all, after]
}

function add(
  sum: Charge & { unpricedTokens: number },
  { tokens, cost }: Charge,
): { tokens: number | null; cost: Prisma.Decimal | null; unpricedTokens: number } {
  const unpricedTokens = sum.unpricedTokens + (cost === null ? (tokens ?? 0) : 0)
  const total = Prisma.Decimal.add(sum.cost ?? 0, cost ?? 0)
  // A call that was refused for free must not make the unpriced one after it look free too.
  const isUnpriced = (sum.cost ?? cost) === null || (total.isZero() && unpricedTokens > 0)
  return {
    tokens: tokens === null ? sum.tokens : (sum.tokens ?? 0) + tokens,
    cost: isUnpriced ? null : total,
    unpricedTokens,
  }
}
