import type { Actor } from '@/lib/base/actor'
import { LOCALES } from '@/lib/base/locale'
import type { Studio } from '@/lib/context/studio'
import type { AlertMessage, AlertWebhook } from '@/lib/db/client'
import { asEmail, asWebhookBody, type Letter } from './alert-formats'
import { type Group, loadGroups, MAX_LISTED, shownTo } from './digest'
import { foldEntries } from './message-sql'
import type { Outbox } from './outbox'
import type { Problem } from './outcome'
import { postToWebhook, sendEmail } from './transport'
import { PAST_KINDS } from './truth'
import { describeGroups, messageTitle } from './wording'

type Outgoing = Pick<AlertMessage, 'id' | 'workspaceId' | 'userId' | 'test' | 'updatedAt'> & {
  webhook: AlertWebhook | null
}

export const alertOutbox: Outbox = async (studio, id) => {
  const where = { id, state: 'pending' } as const
  const message = await studio.db.alertMessage.findUnique({ where, include: { webhook: true } })
  if (!message) return null
  const { problem, groups } = await sendMessage(studio, message)
  return {
    problem,
    webhook: message.webhook,
    async store(tx, record) {
      await tx.alertMessage.updateMany({ where, data: { ...record, groups } })
      // These counts cannot change any more, and the inbox need not read thousands of rows for each.
      if (record.state !== 'pending') await foldEntries(tx, id, PAST_KINDS, MAX_LISTED)
    },
  }
}

/**
 * Makes one attempt to send a message. It checks each time that the alerts still hold and that the recipient may see
 * them, since a retry may come hours after the event.
 */
export async function sendMessage(studio: Studio, message: Outgoing): Promise<{ problem: Problem; groups: Group[] }> {
  const { id, workspaceId, userId, test, webhook } = message
  const workspaceId_userId = { workspaceId, userId }
  const member = await studio.db.member.findUnique({
    where: { workspaceId_userId },
    include: { user: true, workspace: true },
  })
  if (!member) return { problem: { code: 'no_access' }, groups: [] }

  const { user, workspace, role } = member
  const locale = LOCALES.find((known) => known === user.locale) ?? 'en'
  const reader: Actor = {
    ...workspaceId_userId,
    workspaceSlug: workspace.slug,
    name: user.name,
    role,
    locale,
    via: 'api',
  }
  const groups = (await loadGroups(studio, [id], await shownTo(studio, reader)))(id)
  if (groups.length === 0 && !test) return { problem: { code: 'settled' }, groups }

  const home = `${studio.settings.url}/w/${workspace.slug}`
  const words = { title: messageTitle(locale, groups, test), groups: describeGroups(locale, home, groups) }
  const letter = { id, at: message.updatedAt, test, locale, workspace, home, ...words }
  if (webhook) return { problem: await post(studio, webhook, letter), groups }
  const optedOut = !test && (await studio.db.alertEmailOptOut.count({ where: workspaceId_userId })) > 0
  if (optedOut) return { problem: { code: 'email_off' }, groups }
  return { problem: await sendEmail(studio, id, { to: user.email, ...asEmail(letter) }), groups }
}

async function post(studio: Studio, webhook: AlertWebhook, letter: Letter): Promise<Problem> {
  if (webhook.disabledReason && !letter.test) return { code: 'webhook_off' }
  return postToWebhook(studio, letter.id, webhook, asWebhookBody(webhook.format, letter))
}
