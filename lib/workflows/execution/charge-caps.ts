import { Prisma, type Tx } from '@/lib/db/client'
import { voidPreapprovedStarts } from '@/lib/subjects/agents/preapproved-starts'
import type { RunRow } from '@/lib/subjects/runs/row'
import { addToMonths, markMonth, selectCapMonths } from '@/lib/subjects/workspace/cap-sql'
import { warnOfCap } from '@/lib/subjects/workspace/cap-warnings'
import { type CapMonth, isCapSpent } from '@/lib/subjects/workspace/caps'

/** What a run's cost has grown by. It is negative when a job's total comes in below its usage records. */
export interface Spending extends Pick<RunRow, 'workspaceId' | 'missionId'> {
  cost: Prisma.Decimal
}

/** Counts spending in the month of its workspace and mission. Returns the ids of those whose cap is now spent. */
export async function chargeCaps(tx: Tx, spendings: Spending[], now: Date): Promise<string[]> {
  const amounts = spendings.flatMap(({ workspaceId, missionId, cost }) =>
    cost.isZero() ? [] : [workspaceId, missionId].map((subjectId) => ({ subjectId, cost })),
  )
  if (amounts.length === 0) return []
  await addToMonths(tx, amounts, now)
  const months = await selectCapMonths(tx, [...new Set(amounts.map(({ subjectId }) => subjectId))], now)
  for (const month of months) {
    const added = amounts.filter(({ subjectId }) => subjectId === month.subjectId).map(({ cost }) => cost)
    await afterChange(tx, { ...month, cost: month.cost.sub(Prisma.Decimal.sum(...added)) }, month, now)
  }
  return months.filter(isCapSpent).map(({ subjectId }) => subjectId)
}

/** Marks a cap as spent, though a little of it is left. Its month must be locked. */
export async function closeMonth(tx: Tx, subjectId: string, now: Date): Promise<void> {
  const [month] = await selectCapMonths(tx, [subjectId], now)
  if (!month || isCapSpent(month)) return
  await markMonth(tx, subjectId, { shortOf: month.cap }, now)
  await afterChange(tx, month, { ...month, shortOf: month.cap }, now)
}

async function afterChange(tx: Tx, before: CapMonth, after: CapMonth, now: Date): Promise<void> {
  await warnOfCap(tx, before, after, now)
  if (isCapSpent(after) && !isCapSpent(before)) await voidPreapprovedStarts(tx, after.workspaceId)
}
