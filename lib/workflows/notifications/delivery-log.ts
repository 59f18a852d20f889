import { v7 as newId } from 'uuid'
import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import type { Locale } from '@/lib/base/locale'
import { type Page, readCursor, toPage } from '@/lib/base/paging'
import type { Studio } from '@/lib/context/studio'
import type { AlertMessage, AlertWebhook } from '@/lib/db/client'
import { throttle } from '@/lib/subjects/auth/throttle'
import { sendMessage } from './alert-outbox'
import type { Recipient } from './audience'
import { type Group, loadGroups, shownTo } from './digest'
import { personOf } from './inbox'
import { describeProblem, outcomeOf } from './outcome'
import { heedReceiver } from './receiver'
import type { DeliveryView } from './schemas'
import { messageTitle } from './wording'

export function toDeliveryView(locale: Locale, message: AlertMessage): DeliveryView {
  const { id, test, state, attempts, attemptedAt, closesAt } = message
  return {
    id,
    test,
    state,
    attempts,
    title: messageTitle(locale, message.groups as Group[], test),
    at: (attemptedAt ?? closesAt).toISOString(),
    problem: describeProblem(locale, message),
  }
}

export async function listDeliveries(
  studio: Studio,
  actor: Actor,
  recipient: Recipient,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<Page<DeliveryView>> {
  const rows = await studio.db.alertMessage.findMany({
    where: { ...recipient, id: { lt: readCursor(cursor, z.uuid()) } },
    orderBy: { id: 'desc' },
    take: limit + 1,
  })
  const page = toPage(rows, limit, ({ id }) => id)
  const untried = page.items.filter(({ attempts }) => attempts === 0).map(({ id }) => id)
  const groupsOf = await loadGroups(studio, untried, await shownTo(studio, actor))
  const items = page.items.map((row) =>
    toDeliveryView(actor.locale, untried.includes(row.id) ? { ...row, groups: groupsOf(row.id) } : row),
  )
  return { ...page, items }
}

/** Tries the webhook, or else the caller's email, once and at once, and logs how that went. */
export async function sendTest(studio: Studio, actor: Actor, webhook: AlertWebhook | null): Promise<DeliveryView> {
  const { workspaceId, userId } = personOf(actor)
  await throttle(studio, [['alertTestByUser', userId]])
  const now = studio.clock.now()
  const message = {
    id: newId(),
    workspaceId,
    userId: webhook?.creatorId ?? userId,
    test: true,
    groups: [],
    updatedAt: now,
  }
  const { problem } = await sendMessage(studio, { ...message, webhook })
  const outcome = outcomeOf(problem, false)
  const times = { createdAt: now, closesAt: now, attemptedAt: now, readAt: now }
  const row = { ...message, ...outcome, ...times, attempts: 1, webhookId: webhook?.id ?? null }
  await studio.db.$transaction(async (tx) => {
    // It may have been deleted while its receiver was answering.
    if (webhook && (await tx.alertWebhook.count({ where: { id: webhook.id } })) === 0) return
    if (webhook) await heedReceiver(tx, webhook, problem, studio.clock.now())
    await tx.alertMessage.create({ data: row })
  })
  return toDeliveryView(actor.locale, row)
}
