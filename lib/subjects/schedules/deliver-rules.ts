import { difference } from 'es-toolkit'
import type { Actor, Role } from '@/lib/base/actor'
import { invalid } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/phrase'
import type { AlertWebhook, Tx } from '@/lib/db/client'
import { type Deliver, deliverOf } from './deliver-schemas'

/** A webhook, with what its creator may see. */
export interface ResultWebhook extends Pick<AlertWebhook, 'id' | 'name' | 'format' | 'creatorId' | 'disabledReason'> {
  /** Null once they have left the workspace. */
  creatorRole: Role | null
  creatorMissionIds: string[]
}

export type ResultWebhooks = Map<string, ResultWebhook>

/** The workspace's webhooks by id: those with these ids, or else all. */
export async function loadResultWebhooks(db: Tx, workspaceId: string, ids?: string[]): Promise<ResultWebhooks> {
  if (ids?.length === 0) return new Map()
  const webhooks = await db.$queryRaw<ResultWebhook[]>`
    SELECT webhook.id, name, format::text, "creatorId", "disabledReason"::text, role::text AS "creatorRole",
      ARRAY(SELECT "missionId"::text FROM mission_owners WHERE "userId" = "creatorId" AND role = 'member')
        AS "creatorMissionIds"
    FROM alert_webhooks AS webhook
      LEFT JOIN members ON members."workspaceId" = webhook."workspaceId" AND members."userId" = "creatorId"
    WHERE webhook."workspaceId" = ${workspaceId}::uuid AND (${!ids} OR webhook.id = ANY(${ids ?? []}::uuid[]))`
  return new Map(webhooks.map((webhook) => [webhook.id, webhook]))
}

/** A webhook gets a mission's results only while its creator is an admin or one of that mission's owners. */
export function whyNoResults(
  webhook: ResultWebhook | undefined,
  missionId: string | undefined,
): 'webhook_deleted' | 'creator_no_access' | 'webhook_disabled' | null {
  if (!webhook) return 'webhook_deleted'
  const sees = webhook.creatorRole === 'admin' || webhook.creatorMissionIds.includes(missionId ?? '')
  if (!sees) return 'creator_no_access'
  return webhook.disabledReason ? 'webhook_disabled' : null
}

/** A member may add their own webhooks as recipients, and an admin anyone's. One that is off may be turned on later. */
export function whyNotAddWebhook(
  { role, userId }: Pick<Actor, 'role' | 'userId'>,
  webhook: ResultWebhook | undefined,
  missionId: string | undefined,
): Phrase | null {
  if (!webhook || (role !== 'admin' && webhook.creatorId !== userId)) return { key: 'results.errors.noWebhook' }
  const blind = whyNoResults(webhook, missionId) === 'creator_no_access'
  return blind ? { key: 'results.errors.creatorNoAccess', values: { name: webhook.name } } : null
}

/** Only these are checked on saving, so that a webhook which someone else chose never blocks an edit. */
export function addedWebhookIds(after: { deliver?: unknown }, before: { deliver?: unknown } = {}): string[] {
  return difference(deliverOf(after)?.webhookIds ?? [], deliverOf(before)?.webhookIds ?? [])
}

/** Refuses the first of these webhooks that the actor may not add. */
export async function requireUsableWebhooks(
  db: Tx,
  actor: Actor,
  missionId: string,
  ids: string[],
  field = 'deliver.webhookIds',
): Promise<void> {
  const webhooks = await loadResultWebhooks(db, actor.workspaceId, ids)
  for (const id of ids) {
    const refusal = whyNotAddWebhook(actor, webhooks.get(id), missionId)
    if (refusal) throw invalid(field, refusal.key, refusal.values)
  }
}

/** Why some of these recipients would get nothing if a run ended now. */
export function deliverWarnings(
  deliver: Deliver | null,
  missionId: string | undefined,
  webhooks: ResultWebhooks,
  hasSmtp: boolean,
): Phrase[] {
  const ofWebhooks = (deliver?.webhookIds ?? []).flatMap((id): Phrase[] => {
    const webhook = webhooks.get(id)
    const problem = whyNoResults(webhook, missionId)
    return problem ? [{ key: `results.warning.${problem}`, values: { name: webhook?.name ?? '' } }] : []
  })
  return deliver?.emails.length && !hasSmtp ? [{ key: 'results.warning.no_smtp' }, ...ofWebhooks] : ofWebhooks
}

/** How many schedules that have not ended send their results to this webhook. */
export async function countSchedulesSendingTo(db: Tx, webhookId: string): Promise<number> {
  const [{ count }] = await db.$queryRaw<[{ count: number }]>`
    SELECT count(*)::int FROM schedules
    WHERE deliver IS NOT NULL AND deliver @> ${JSON.stringify({ webhookIds: [webhookId] })}::jsonb AND state <> 'ended'`
  return count
}
