import { Prisma } from '@/lib/db/client'
import type { InputSize } from '@/lib/drivers/models/input-size'
import { amountOf, type Price, ratesFor } from '@/lib/subjects/providers/price'

const { Decimal } = Prisma
type Decimal = Prisma.Decimal

/** A model call that may write fewer tokens than this is not worth the cost of its input. */
const MIN_OUTPUT_TOKENS = 16
/** A provider's tokenizer may count this many times what Studio's does. */
const MARGIN = 2
/** With no more of a budget left than this, only the input's upper bound is trusted. */
const LITTLE_LEFT = 0.5

/** A limit on tokens (`day`) or on dollars, and what counts against it. */
export interface Budget {
  of: 'day' | 'run' | 'mission' | 'workspace'
  /** The agent, run, mission or workspace. */
  id: string
  limit: Decimal
  spent: Decimal
  /** For model calls under way. */
  reserved: Decimal
}

export interface ModelCall {
  input: InputSize
  maxOutputTokens: number
  /** Null for a model with no price, which only a limit on tokens can restrain. */
  price: Price | null
}

/** The most that a call may write, and so may cost. */
export interface Reservation {
  maxOutputTokens: number
  /** The budget that left it less room than it asked for. */
  rationedBy?: Budget['of']
  tokens: number
  cost: Decimal | null
}

export type Fit =
  | ({ kind: 'fits' } & Reservation)
  | { kind: 'taken' }
  | { kind: 'short'; budget: Budget; needed: Decimal; left: Decimal }

/** Fits a call into every budget at once. `taken` means that it would fit but for other calls under way. */
export function fitCall(call: ModelCall, all: Budget[]): Fit {
  const budgets = call.price ? all : all.filter(({ of }) => of === 'day')
  let room: Pick<Reservation, 'maxOutputTokens' | 'rationedBy'> = { maxOutputTokens: call.maxOutputTokens }
  for (const budget of budgets) {
    const left = leftOf(budget)
    const { input, perOutput } = chargesOf(call, budget.of, trustedInput(call, budget))
    const needed = input.add(perOutput.mul(leastOutput(call)))
    if (left.lt(needed)) return { kind: 'short', budget, needed, left }
    if (input.add(perOutput.mul(room.maxOutputTokens)).lte(left)) continue
    room = { maxOutputTokens: left.sub(input).divToInt(perOutput).toNumber(), rationedBy: budget.of }
  }

  const mostOf = (of: Budget['of']): Decimal => {
    const { input, perOutput } = chargesOf(call, of, call.input.bound)
    const alike = budgets.filter((budget) => (budget.of === 'day') === (of === 'day'))
    return Decimal.min(input.add(perOutput.mul(room.maxOutputTokens)), ...alike.map(leftOf))
  }
  // Other calls usually return much of what they reserved, so waiting for them is better than cutting the reply short.
  if (budgets.some((budget) => mostOf(budget.of).gt(leftOf(budget).sub(budget.reserved)))) return { kind: 'taken' }
  return { kind: 'fits', ...room, tokens: mostOf('day').ceil().toNumber(), cost: call.price && mostOf('run') }
}

/** Counts a reservation against the budgets, so that the next call sees it. */
export function reserve(budgets: Budget[], { tokens, cost }: Reservation): void {
  for (const budget of budgets) budget.reserved = budget.reserved.add(budget.of === 'day' ? tokens : (cost ?? 0))
}

/**
 * The upper bound is several times the true count of prose, and alone it would refuse a long input that fits well. So
 * while most of a budget is left, such an input is judged by its estimate with a margin, and reserves all that is left.
 */
function trustedInput(call: ModelCall, budget: Budget): number {
  const { bound, estimate } = call.input
  const left = leftOf(budget)
  const { input, perOutput } = chargesOf(call, budget.of, bound)
  const boundFits = input.add(perOutput.mul(leastOutput(call))).lte(left)
  return boundFits || left.lte(budget.limit.mul(LITTLE_LEFT)) ? bound : Math.min(bound, estimate * MARGIN)
}

/** What so much input takes from a budget at worst, and what each token of output then does. */
function chargesOf({ price }: ModelCall, of: Budget['of'], tokens: number): { input: Decimal; perOutput: Decimal } {
  if (of === 'day' || !price) return { input: new Decimal(tokens), perOutput: new Decimal(1) }
  const { input, cachedInput, cacheWrite, output } = ratesFor(price, tokens)
  return { input: amountOf(tokens, Math.max(input, cachedInput, cacheWrite)), perOutput: amountOf(1, output) }
}

function leftOf({ limit, spent }: Budget): Decimal {
  return Decimal.max(0, limit.sub(spent))
}

function leastOutput({ maxOutputTokens }: ModelCall): number {
  return Math.min(MIN_OUTPUT_TOKENS, maxOutputTokens)
}
