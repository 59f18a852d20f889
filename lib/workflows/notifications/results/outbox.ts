import { LOCALES } from '@/lib/base/locale'
import { oneLine } from '@/lib/base/one-line'
import { DAY, later } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { ResultDelivery, Tx } from '@/lib/db/client'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { loadResultWebhooks, whyNoResults } from '@/lib/subjects/schedules/deliver-rules'
import { deliverOf } from '@/lib/subjects/schedules/deliver-schemas'
import type { AttemptRecord, Outbox, Tried } from '../outbox'
import { type Outcome, outcomeOf } from '../outcome'
import { PENDING_DAYS } from '../prune'
import { postToWebhook, sendEmail } from '../transport'
import type { ResultMessage } from './formats'

const EXPIRE_BATCH = 50

export const resultOutbox: Outbox = async (studio, id) => {
  const delivery = await studio.db.resultDelivery.findUnique({ where: { id, state: 'pending' } })
  if (!delivery) return null
  const tried = await sendResult(studio, delivery)
  return { ...tried, store: (tx, record) => storeOutcome(tx, delivery, record, record.attemptedAt) }
}

export function recipientOf({ email, webhookId }: Partial<Pick<ResultDelivery, 'email' | 'webhookId'>>): string {
  return email ?? webhookId ?? ''
}

function expiryCutoff({ clock }: Studio): Date {
  return later(clock.now(), -PENDING_DAYS * DAY)
}

/** Checks each time that the recipient may still have it, since a retry may come hours after the run. */
async function sendResult(studio: Studio, delivery: ResultDelivery): Promise<Omit<Tried, 'store'>> {
  const { db, settings } = studio
  const { id, email, webhookId, scheduleId, createdAt } = delivery
  if (createdAt < expiryCutoff(studio)) return { problem: { code: 'expired' }, webhook: null }
  const { message, workspaceId, missionId, recipients } = await loadResult(studio, delivery)
  if (scheduleId && !recipients.includes(recipientOf(delivery))) {
    return { problem: { code: 'recipient_removed' }, webhook: null }
  }
  // The Markdown parser is loaded only by a Studio that sends results.
  const { asResultEmail, asResultBody } = await import('./formats')
  if (email) {
    if (!settings.smtp) return { problem: { code: 'smtp_missing' }, webhook: null }
    return { problem: await sendEmail(studio, id, { to: email, ...asResultEmail(message) }), webhook: null }
  }
  const ids = [webhookId as string]
  const code = whyNoResults((await loadResultWebhooks(db, workspaceId, ids)).get(recipientOf(delivery)), missionId)
  const webhook = code ? null : await db.alertWebhook.findFirst({ where: { id: { in: ids } } })
  if (!webhook) return { problem: { code: code ?? 'webhook_deleted' }, webhook }
  return { problem: await postToWebhook(studio, id, webhook, asResultBody(webhook.format, message)), webhook }
}

interface LoadedResult {
  message: ResultMessage
  workspaceId: string
  missionId: string
  /** Those that its schedule has now. */
  recipients: string[]
}

async function loadResult({ db, settings }: Studio, { runId, createdAt }: ResultDelivery): Promise<LoadedResult> {
  const run = await db.run.findUniqueOrThrow({
    where: { id: runId },
    select: {
      ...{ workspaceId: true, missionId: true, scheduleId: true, actorId: true, origin: true },
      ...{ result: true, nothingNew: true, scheduledFor: true, repeatedSlot: true, dueAt: true, finishedAt: true },
      agent: { select: { slug: true, displayName: true } },
      schedule: { select: { name: true, timezone: true, deliver: true } },
    },
  })
  const { workspaceId, missionId, actorId, agent, schedule, repeatedSlot, ...facts } = run
  const workspace = await db.workspace.findUniqueOrThrow({
    where: { id: workspaceId },
    select: { slug: true, name: true },
  })
  const owner = await db.user.findUnique({ where: { id: actorId ?? '' }, select: { locale: true } })
  const deliver = schedule && deliverOf(schedule)
  const message = {
    ...facts,
    scheduledFor: facts.scheduledFor ?? repeatedSlot,
    runId,
    missionId,
    workspace,
    agent: agent.slug,
    title: oneLine(schedule?.name ?? agent.displayName),
    timezone: schedule?.timezone ?? 'UTC',
    locale: LOCALES.find((known) => known === owner?.locale) ?? 'en',
    link: `${settings.url}/w/${workspace.slug}/runs/${runId}`,
    at: createdAt,
  }
  return { message, workspaceId, missionId, recipients: deliver ? [...deliver.emails, ...deliver.webhookIds] : [] }
}

/** A recipient that fails raises one alert, and no other until a result has reached it. */
async function storeOutcome(
  tx: Tx,
  delivery: ResultDelivery,
  outcome: Outcome | AttemptRecord,
  now: Date,
): Promise<void> {
  const { id, runId, scheduleId } = delivery
  const { count } = await tx.resultDelivery.updateMany({ where: { id, state: 'pending' }, data: outcome })
  if (count === 0 || !scheduleId) return
  const recipient = recipientOf(delivery)
  if (outcome.state === 'sent') {
    await tx.$executeRaw`
      UPDATE delivery_memories SET "failingRecipients" = array_remove("failingRecipients", ${recipient})
      WHERE "scheduleId" = ${scheduleId}::uuid AND ${recipient} = ANY("failingRecipients")`
  }
  if (outcome.state !== 'failed') return
  const isFirst = await tx.$executeRaw`
    INSERT INTO delivery_memories AS memory ("scheduleId", "failingRecipients")
    VALUES (${scheduleId}::uuid, ARRAY[${recipient}])
    ON CONFLICT ("scheduleId") DO UPDATE SET "failingRecipients" = memory."failingRecipients" || excluded."failingRecipients"
    WHERE NOT memory."failingRecipients" @> excluded."failingRecipients"`
  if (!isFirst) return
  const select = { workspaceId: true, agentId: true, missionId: true }
  const about = await tx.schedule.findUniqueOrThrow({ where: { id: scheduleId }, select })
  await raiseAlerts(tx, now, [{ ...about, kind: 'delivery_failed', scheduleId, runId, reason: outcome.problem }])
}

/** Fails a batch of the deliveries that have waited too long, as when a node died in their last attempt. */
export async function expireDeliveries(studio: Studio): Promise<boolean> {
  const { db, clock } = studio
  const overdue = await db.resultDelivery.findMany({
    where: { state: 'pending', createdAt: { lt: expiryCutoff(studio) } },
    take: EXPIRE_BATCH,
  })
  for (const delivery of overdue) {
    await db.$transaction((tx) => storeOutcome(tx, delivery, outcomeOf({ code: 'expired' }, false), clock.now()))
  }
  return overdue.length === EXPIRE_BATCH
}
