import type { Actor } from '@/lib/base/actor'
import { later, MINUTE } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Member, Tx } from '@/lib/db/client'

/** Looks that are closer together than this are one visit, so a reload or a second tab begins no new one. */
const VISIT_ENDS_AFTER_MS = 30 * MINUTE

type Looks = Pick<Member, 'seenAt' | 'seenBeforeAt'>

/** The end of the last visit that is over. It is the same before and after the present look has been recorded. */
function lastVisitOf({ seenAt, seenBeforeAt }: Looks, now: Date): Date | null {
  return seenAt && later(seenAt, VISIT_ENDS_AFTER_MS) <= now ? seenAt : seenBeforeAt
}

async function findLooks(tx: Tx, { workspaceId, userId }: Actor): Promise<Looks | null> {
  if (!userId) return null
  return tx.member.findFirst({ where: { workspaceId, userId }, select: { seenAt: true, seenBeforeAt: true } })
}

/** Null during the first visit. */
export async function findLastVisit(tx: Tx, actor: Actor, now: Date): Promise<Date | null> {
  const looks = await findLooks(tx, actor)
  return looks && lastVisitOf(looks, now)
}

export async function recordVisit({ db, clock }: Studio, actor: Actor): Promise<{ lastVisitAt: string | null }> {
  const { workspaceId, userId } = actor
  const now = clock.now()
  const seenBeforeAt = await findLastVisit(db, actor, now)
  if (userId) await db.member.updateMany({ where: { workspaceId, userId }, data: { seenAt: now, seenBeforeAt } })
  return { lastVisitAt: seenBeforeAt?.toISOString() ?? null }
}
