import { difference, partition } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { invalid, StudioError } from '@/lib/base/errors'
import { enforce, inWords, type Refusal } from '@/lib/base/refusal'
import type { Commit } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import type { ResultDelivery, Tx } from '@/lib/db/client'
import { insertRows } from '@/lib/db/rows'
import { whyNotAsOwnerOrAdmin } from '@/lib/subjects/access/missions'
import { audit } from '@/lib/subjects/audit/record'
import { throttle } from '@/lib/subjects/auth/throttle'
import type { RunAccess } from '@/lib/subjects/runs/rules'
import { loadResultWebhooks, requireUsableWebhooks } from '@/lib/subjects/schedules/deliver-rules'
import { deliverOf } from '@/lib/subjects/schedules/deliver-schemas'
import { newDeliveries } from '@/lib/subjects/schedules/record-deliveries'
import { auditOfRun } from '@/lib/workflows/execution/control'
import { findAndLockRun, findRun } from '@/lib/workflows/history/find'
import { describeProblem } from '../outcome'
import { recipientOf } from './outbox'
import { MAX_DELIVERIES_PER_RUN, type RunDeliveries, type SendResult } from './schemas'

function whyNotSend({ actor, run, owns }: RunAccess): Refusal {
  const unfinished = run.state === 'succeeded' ? null : new StudioError('conflict', 'results.errors.notSucceeded')
  return whyNotAsOwnerOrAdmin(actor, owns) ?? unfinished
}

function selectDeliveries(db: Tx, runId: string): Promise<ResultDelivery[]> {
  return db.resultDelivery.findMany({ where: { runId }, orderBy: { id: 'asc' }, take: MAX_DELIVERIES_PER_RUN })
}

export async function listRunDeliveries(studio: Studio, actor: Actor, { id }: { id: string }): Promise<RunDeliveries> {
  const { db } = studio
  const { locale, workspaceId } = actor
  const access = await findRun(studio, db, actor, id)
  const [deliveries, [withheld]] = partition(await selectDeliveries(db, id), (row) => recipientOf(row) !== '')
  const webhooks = await loadResultWebhooks(
    db,
    workspaceId,
    deliveries.flatMap(({ webhookId }) => webhookId ?? []),
  )
  const items = deliveries.map((delivery) => {
    const { id, email, webhookId, state, attempts, attemptedAt, createdAt } = delivery
    const webhook = webhooks.get(webhookId ?? '')
    return {
      ...{ id, email, webhookId, state, attempts },
      channel: email ? ('email' as const) : (webhook?.format ?? null),
      recipient: email ?? webhook?.name ?? null,
      at: (attemptedAt ?? createdAt).toISOString(),
      problem: describeProblem(locale, delivery),
    }
  })
  return {
    items,
    withheld: withheld && access.run.state === 'succeeded' ? describeProblem(locale, withheld) : null,
    blocked: { send: inWords(whyNotSend(access), locale) },
  }
}

/** Sends a result again, or a trial's for the first time. A recipient to whom it is already on its way is passed over. */
export async function sendRunResult(
  studio: Studio,
  actor: Actor,
  request: SendResult,
  commit: Commit,
): Promise<RunDeliveries> {
  const { id } = request
  enforce(whyNotSend(await findRun(studio, studio.db, actor, id)))
  await throttle(studio, [['resultSendByUser', actor.userId ?? actor.workspaceId]])
  await commit(async (tx) => {
    const { run, agent } = await findAndLockRun(studio, tx, actor, id)
    const select = { name: true, deliver: true }
    const schedule = run.scheduleId ? await tx.schedule.findUnique({ where: { id: run.scheduleId }, select }) : null
    const usual = (schedule && deliverOf(schedule)) ?? { emails: [], webhookIds: [] }
    const { emails = [], webhookIds = [] } = request.emails || request.webhookIds ? request : usual
    if (emails.length + webhookIds.length === 0) throw invalid('emails', 'results.errors.noRecipient')
    if (emails.length > 0 && webhookIds.length === 0 && !studio.settings.smtp) {
      throw new StudioError('conflict', 'alerts.problem.smtp_missing')
    }
    await requireUsableWebhooks(tx, actor, run.missionId, difference(webhookIds, usual.webhookIds), 'webhookIds')

    const now = studio.clock.now()
    const earlier = await selectDeliveries(tx, id)
    const waiting = earlier.filter(({ state }) => state === 'pending').map(recipientOf)
    const recipients = { emails: difference(emails, waiting), webhookIds: difference(webhookIds, waiting) }
    const ofSchedule = [...usual.emails, ...usual.webhookIds]
    const deliveries = newDeliveries({ runId: id, scheduleId: run.scheduleId, createdAt: now }, recipients).map(
      (row) => (ofSchedule.includes(recipientOf(row)) ? row : { ...row, scheduleId: null }),
    )
    if (earlier.length + deliveries.length > MAX_DELIVERIES_PER_RUN) {
      throw new StudioError('conflict', 'results.errors.tooManyDeliveries', {
        values: { limit: MAX_DELIVERIES_PER_RUN },
      })
    }
    await insertRows(tx, 'result_deliveries', deliveries)
    const change = auditOfRun(run, schedule?.name ?? agent.displayName, 'result_sent', recipients)
    if (deliveries.length > 0) await audit(tx, actor, now, [change])
    return { id }
  })
  return listRunDeliveries(studio, actor, { id })
}
