import { StudioError } from '@/lib/base/errors'
import { forecastMonth, utcMonthOf } from '@/lib/base/month'
import type { Refusal } from '@/lib/base/refusal'
import { secondsUntil } from '@/lib/base/time'
import type { CostMonth, Prisma } from '@/lib/db/client'

/** The share of a budget or a cap at which people are warned. */
export const NEAR_BUDGET = 0.8

/** A workspace or a mission that has a cap, and its spending this month. */
export interface CapMonth extends Omit<CostMonth, 'month'> {
  workspaceId: string
  cap: Prisma.Decimal
}

/** A workspace's caps that are spent, in dollars, by the id of the workspace or the mission. Null if none is. */
export type SpentCaps = Record<string, number> | null

interface SpentCap {
  of: 'workspace' | 'mission'
  cap: number
}

type CapAlert = 'cap_spent' | 'cap_near' | 'cap_forecast'

export function capOf({ maxCostPerMonth }: { maxCostPerMonth: Prisma.Decimal | null }): number | null {
  return maxCostPerMonth?.toNumber() ?? null
}

export function isCapSpent({ cost, shortOf, cap }: CapMonth): boolean {
  return cost.gte(cap) || Boolean(shortOf?.gte(cap))
}

/** What may still be spent, in dollars. A remainder that was too small for a model call may not. */
export function leftOfCap(month: CapMonth): number {
  return isCapSpent(month) ? 0 : month.cap.sub(month.cost).toNumber()
}

function isCapNear({ cost, cap }: CapMonth): boolean {
  return cost.gte(cap.mul(NEAR_BUDGET))
}

function isForecastOver({ cost, cap }: CapMonth, now: Date): boolean {
  return cap.lt(forecastMonth(cost.toNumber(), now))
}

/** The spent cap that forbids a start in this mission, or in any mission if none is given. */
export function spentCapOf(
  { workspaceId, spentCaps }: { workspaceId: string; spentCaps: SpentCaps },
  missionId = '',
): SpentCap | null {
  const cap = spentCaps?.[workspaceId] ?? spentCaps?.[missionId]
  return cap === undefined ? null : { of: spentCaps?.[workspaceId] === undefined ? 'mission' : 'workspace', cap }
}

/** When a spent cap allows starts again. A cap of 0 never does. */
export function capResetsAt(cap: number, now: Date): Date | null {
  return cap > 0 ? utcMonthOf(now).to : null
}

export function capRefusal(spent: SpentCap | null, now: Date): Refusal {
  if (!spent) return null
  const resetsAt = capResetsAt(spent.cap, now)
  return new StudioError('cost_budget', 'errors.capSpent', {
    values: { ...spent, renews: resetsAt ? 'yes' : 'no' },
    retryAfterSeconds: resetsAt ? secondsUntil(resetsAt, now) : undefined,
  })
}

/** What has become true of a cap with a change to it or to its spending. `before` is undefined for a new cap. */
export function capAlerts(before: CapMonth | undefined, after: CapMonth, now: Date): CapAlert[] {
  const became = (holds: (month: CapMonth) => boolean): boolean => holds(after) && !(before && holds(before))
  if (isCapSpent(after)) return became(isCapSpent) ? ['cap_spent'] : []
  const wasNear = before && isCapNear(before) && !isCapSpent(before)
  const alerts: CapAlert[] = isCapNear(after) && !wasNear ? ['cap_near'] : []
  // A forecast falls between runs and rises with each, so only a mark keeps it from warning again and again.
  return isForecastOver(after, now) && !after.forecastOver?.eq(after.cap) ? [...alerts, 'cap_forecast'] : alerts
}
