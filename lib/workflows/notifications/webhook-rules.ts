import { type Actor, type Role, whyNotWrite } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { say } from '@/lib/base/phrase'
import { isReadOnly } from '@/lib/base/read-only'
import { inWords, type Refusal } from '@/lib/base/refusal'
import { toIso } from '@/lib/base/time'
import type { AlertWebhook, Prisma, Tx } from '@/lib/db/client'
import { ALERT_KINDS } from '@/lib/subjects/alerts/kinds'
import { countSchedulesSendingTo } from '@/lib/subjects/schedules/deliver-rules'
import { toDeliveryView } from './delivery-log'
import { personOf } from './inbox'
import { MAX_WEBHOOKS_PER_PERSON, type WebhookView } from './schemas'

/** A webhook's log names its creator's schedules, so only they and the admins see it. */
export function visibleWebhooks(actor: Actor): Prisma.AlertWebhookWhereInput {
  return { workspaceId: actor.workspaceId, ...(actor.role !== 'admin' && { creatorId: personOf(actor).userId }) }
}

export async function findWebhook(db: Tx, actor: Actor, id: string): Promise<AlertWebhook> {
  const webhook = await db.alertWebhook.findFirst({ where: { id, ...visibleWebhooks(actor) } })
  if (!webhook) throw new StudioError('not_found', 'alerts.errors.noWebhook')
  return webhook
}

export function whyNotEdit(actor: Actor, { creatorId }: AlertWebhook): Refusal {
  return creatorId === actor.userId ? whyNotWrite(actor) : new StudioError('forbidden', 'alerts.errors.creatorOnly')
}

export function whyNotWholeWorkspace({ role }: Actor): Refusal {
  return role === 'admin' ? null : new StudioError('forbidden', 'alerts.errors.adminScope', { field: 'scope' })
}

export async function whyNotAdd(db: Tx, actor: Actor): Promise<Refusal> {
  const { workspaceId, userId: creatorId } = personOf(actor)
  const full = (await db.alertWebhook.count({ where: { workspaceId, creatorId } })) >= MAX_WEBHOOKS_PER_PERSON
  const values = { limit: MAX_WEBHOOKS_PER_PERSON }
  return whyNotWrite(actor) ?? (full ? new StudioError('conflict', 'alerts.errors.tooManyWebhooks', { values }) : null)
}

function restrictionOf({ locale }: Actor, { scope, disabledReason }: AlertWebhook, creator?: Role): string | null {
  if (!creator || isReadOnly(creator)) return say(locale, 'alerts.restriction.nothing')
  if (disabledReason) return say(locale, `alerts.restriction.${disabledReason}`)
  return creator === 'member' && scope === 'workspace' ? say(locale, 'alerts.restriction.ownOnly') : null
}

export async function toWebhookView(db: Tx, actor: Actor, webhook: AlertWebhook): Promise<WebhookView> {
  const { id, workspaceId, creatorId, name, format, scope, host, mutedKinds } = webhook
  const creator = await db.member.findUnique({
    where: { workspaceId_userId: { workspaceId, userId: creatorId } },
    include: { user: true },
  })
  const last = await db.alertMessage.findFirst({
    where: { webhookId: id, attemptedAt: { not: null } },
    orderBy: { id: 'desc' },
  })
  const readOnly = inWords(whyNotWrite(actor), actor.locale)
  return {
    id,
    name,
    format,
    scope,
    host,
    kinds: ALERT_KINDS.filter((kind) => !mutedKinds.includes(kind)),
    creatorName: creator?.user.name ?? null,
    enabled: !webhook.disabledReason,
    retryAt: toIso(webhook.retryAt),
    restriction: restrictionOf(actor, webhook, creator?.role),
    scheduleCount: await countSchedulesSendingTo(db, id),
    createdAt: webhook.createdAt.toISOString(),
    lastDelivery: last && toDeliveryView(actor.locale, last),
    blocked: { edit: inWords(whyNotEdit(actor, webhook), actor.locale), test: readOnly, delete: readOnly },
  }
}
