import { isEqual } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import type { Currency } from '@/lib/base/currency'
import { Prisma, type Tx } from '@/lib/db/client'
import { audit } from '@/lib/subjects/audit/record'
import { currencyOf } from '@/lib/subjects/workspace/currency'

/** Null is US dollars. */
export interface CurrencyChange {
  from: Currency | null
  to: Currency | null
}

export async function loadCurrency(tx: Tx, workspaceId: string): Promise<Currency | null> {
  return currencyOf(await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId }, select: { currency: true } }))
}

/** A file that names no currency leaves the workspace's as it is. */
export async function planCurrency(
  tx: Tx,
  workspaceId: string,
  to?: Currency | null,
): Promise<CurrencyChange | undefined> {
  if (to === undefined) return undefined
  const from = await loadCurrency(tx, workspaceId)
  return isEqual(from, to) ? undefined : { from, to }
}

export async function storeCurrency(tx: Tx, actor: Actor, currency: CurrencyChange, now: Date): Promise<void> {
  const { workspaceId } = actor
  const { name } = await tx.workspace.update({
    where: { id: workspaceId },
    data: { currency: currency.to ? { ...currency.to } : Prisma.DbNull },
  })
  await audit(tx, actor, now, [
    { workspaceId, action: 'workspace.edited', subjectId: workspaceId, subjectName: name, details: { currency } },
  ])
}
