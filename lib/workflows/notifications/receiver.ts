import { later } from '@/lib/base/time'
import type { AlertWebhook, Tx } from '@/lib/db/client'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { audit, ENGINE } from '@/lib/subjects/audit/record'
import { CHATS } from './chats'
import type { Problem } from './outcome'

/** Keeps to a chat's rate, and does what a webhook's answer asked for: to be left alone for a while, or for good. */
export async function heedReceiver(tx: Tx, webhook: AlertWebhook, problem: Problem, now: Date): Promise<void> {
  const { id, workspaceId, name, format, sealedUrl } = webhook
  // Change nothing if the webhook's address was edited meanwhile, since the answer came from the old one.
  const where = { id, sealedUrl, disabledReason: null }
  if (format !== 'standard') {
    await tx.alertWebhook.updateMany({ where, data: { nextResultAt: later(now, CHATS[format].intervalMs) } })
  }
  if (problem?.retryAt || webhook.retryAt) {
    await tx.alertWebhook.updateMany({ where, data: { retryAt: problem?.retryAt ?? null } })
  }
  if (problem?.code !== 'gone') return

  const { count } = await tx.alertWebhook.updateMany({ where, data: { disabledReason: 'gone' } })
  if (count === 0) return
  const details = { enabled: { from: true, to: false } }
  await audit(tx, ENGINE, now, [{ workspaceId, action: 'webhook.edited', subjectId: id, subjectName: name, details }])
  await raiseAlerts(tx, now, [{ kind: 'webhook_gone', workspaceId, webhookId: id }])
}
