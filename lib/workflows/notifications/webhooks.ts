import { randomBytes } from 'node:crypto'
import { difference, isEqual } from 'es-toolkit'
import { z } from 'zod'
import { type Actor, whyNotWrite } from '@/lib/base/actor'
import { mergeEdit } from '@/lib/base/edit'
import { invalid } from '@/lib/base/errors'
import { type Page, readCursor, toPage } from '@/lib/base/paging'
import { enforce, inWords } from '@/lib/base/refusal'
import type { JsonObject } from '@/lib/base/schemas'
import type { Commit, Created } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import type { AlertWebhook } from '@/lib/db/client'
import { ALERT_KINDS, type AlertKind } from '@/lib/subjects/alerts/kinds'
import { type AuditVerb, audit, type Change } from '@/lib/subjects/audit/record'
import { listDeliveries, sendTest } from './delivery-log'
import { lockMember } from './event-sql'
import { personOf } from './inbox'
import type { createWebhookSchema, DeliveryView, updateWebhookSchema, WebhookList, WebhookView } from './schemas'
import {
  findWebhook,
  toWebhookView,
  visibleWebhooks,
  whyNotAdd,
  whyNotEdit,
  whyNotWholeWorkspace,
} from './webhook-rules'
import { readWebhookUrl } from './webhook-url'

const SECRET_BYTES = 32

type NewWebhook = WebhookView & { secret: string | null }
type PageQuery = { limit: number; cursor?: string }

function sealUrl({ secrets }: Studio, text: string): Pick<AlertWebhook, 'host' | 'sealedUrl'> {
  const { host, href } = readWebhookUrl(text)
  return { host, sealedUrl: secrets.seal(href) }
}

function mutedBy(kinds: readonly AlertKind[]): AlertKind[] {
  if (kinds.length === 0) throw invalid('kinds', 'alerts.errors.noKind')
  return difference(ALERT_KINDS, kinds)
}

/**
 * Returns the new `disabledReason`, or undefined to keep it. A new address enables a webhook whose old one was gone.
 */
function disabledAfter(
  { disabledReason }: AlertWebhook,
  enabled?: boolean,
  url?: string,
): AlertWebhook['disabledReason'] | undefined {
  if (enabled !== undefined) return enabled ? null : 'manual'
  return url !== undefined && disabledReason === 'gone' ? null : undefined
}

function auditOf({ workspaceId, id, name }: AlertWebhook, verb: AuditVerb<'webhook'>, details?: JsonObject): Change[] {
  return [{ workspaceId, action: `webhook.${verb}`, subjectId: id, subjectName: name, details }]
}

export async function listWebhooks({ db }: Studio, actor: Actor, { limit, cursor }: PageQuery): Promise<WebhookList> {
  const rows = await db.alertWebhook.findMany({
    where: { ...visibleWebhooks(actor), id: { gt: readCursor(cursor, z.uuid()) } },
    orderBy: { id: 'asc' },
    take: limit + 1,
  })
  const { items, nextCursor } = toPage(rows, limit, ({ id }) => id)
  return {
    items: await Promise.all(items.map((row) => toWebhookView(db, actor, row))),
    nextCursor,
    blocked: {
      add: inWords(await whyNotAdd(db, actor), actor.locale),
      wholeWorkspace: inWords(whyNotWholeWorkspace(actor), actor.locale),
    },
  }
}

export function createWebhook(
  studio: Studio,
  actor: Actor,
  { name, url, format, scope = 'mine', kinds }: z.output<typeof createWebhookSchema>,
  commit: Commit,
): Promise<NewWebhook> {
  return commit(async (tx) => {
    const now = studio.clock.now()
    const { workspaceId, userId: creatorId } = personOf(actor)
    await lockMember(tx, workspaceId, creatorId)
    enforce(await whyNotAdd(tx, actor))
    if (scope === 'workspace') enforce(whyNotWholeWorkspace(actor))
    const secret = format === 'standard' ? `whsec_${randomBytes(SECRET_BYTES).toString('base64')}` : null
    const sealed = { ...sealUrl(studio, url), sealedSecret: secret && studio.secrets.seal(secret) }
    const mutedKinds = mutedBy(kinds ?? ALERT_KINDS)
    const webhook = await tx.alertWebhook.create({
      data: { workspaceId, creatorId, name, format, scope, mutedKinds, ...sealed, createdAt: now },
    })
    await audit(tx, actor, now, auditOf(webhook, 'created', { format, scope }))
    return { ...(await toWebhookView(tx, actor, webhook)), secret }
  })
}

export async function showNewWebhook(
  { db }: Studio,
  actor: Actor,
  { id, secret = null }: Created,
): Promise<NewWebhook> {
  return { ...(await toWebhookView(db, actor, await findWebhook(db, actor, id))), secret }
}

export function updateWebhook(
  studio: Studio,
  actor: Actor,
  { id, base, url, enabled, ...edit }: z.output<typeof updateWebhookSchema>,
): Promise<WebhookView> {
  return studio.db.$transaction(async (tx) => {
    // Only its creator may edit it, so their row is its lock.
    await lockMember(tx, actor.workspaceId, personOf(actor).userId)
    const before = await findWebhook(tx, actor, id)
    enforce(whyNotEdit(actor, before))
    const stored = await toWebhookView(tx, actor, before)
    const { name, scope, kinds } = mergeEdit(edit, base, stored, { kinds: ALERT_KINDS.length })
    if (scope === 'workspace') enforce(whyNotWholeWorkspace(actor))
    const after = await tx.alertWebhook.update({
      where: { id },
      data: {
        name,
        scope,
        mutedKinds: kinds && mutedBy(kinds),
        ...(url !== undefined && { ...sealUrl(studio, url), retryAt: null }),
        disabledReason: disabledAfter(before, enabled, url),
      },
    })
    const changed = (['name', 'scope', 'mutedKinds'] as const).filter((field) => !isEqual(before[field], after[field]))
    const details = {
      ...Object.fromEntries(changed.map((field) => [field, { from: before[field], to: after[field] }])),
      ...(stored.enabled !== !after.disabledReason && { enabled: { from: stored.enabled, to: !stored.enabled } }),
      ...(url !== undefined && { urlReplaced: true }),
    }
    if (Object.keys(details).length > 0) await audit(tx, actor, studio.clock.now(), auditOf(after, 'edited', details))
    return toWebhookView(tx, actor, after)
  })
}

export function deleteWebhook(studio: Studio, actor: Actor, { id }: { id: string }): Promise<WebhookView> {
  return studio.db.$transaction(async (tx) => {
    const webhook = await findWebhook(tx, actor, id)
    enforce(whyNotWrite(actor))
    const view = await toWebhookView(tx, actor, webhook)
    const { count } = await tx.alertWebhook.deleteMany({ where: { id } })
    if (count > 0) await audit(tx, actor, studio.clock.now(), auditOf(webhook, 'deleted'))
    return view
  })
}

export async function testWebhook(studio: Studio, actor: Actor, { id }: { id: string }): Promise<DeliveryView> {
  const webhook = await findWebhook(studio.db, actor, id)
  enforce(whyNotWrite(actor))
  return sendTest(studio, actor, webhook)
}

export async function listWebhookDeliveries(
  studio: Studio,
  actor: Actor,
  { id, ...page }: PageQuery & { id: string },
): Promise<Page<DeliveryView>> {
  const { workspaceId, creatorId } = await findWebhook(studio.db, actor, id)
  return listDeliveries(studio, actor, { workspaceId, userId: creatorId, webhookId: id }, page)
}
