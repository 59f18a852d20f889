import { Webhook } from 'standardwebhooks'
import { SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { AlertWebhook } from '@/lib/db/client'
import { type Mail, sendMail } from '@/lib/net/mail'
import { createOutbound } from '@/lib/net/outbound'
import { type Problem, problemOfReply, problemOfSmtp } from './outcome'

// A message's id stays the same on every attempt, so that a receiver can drop a repeat.

const WEBHOOK_TIMEOUT_MS = 15 * SECOND
const MAX_WEBHOOK_ANSWER_BYTES = 1024 * 1024

export async function sendEmail({ settings, log }: Studio, id: string, mail: Mail): Promise<Problem> {
  if (!settings.smtp) return { code: 'no_smtp' }
  const messageId = `<${id}@${new URL(settings.url).hostname}>`
  return sendMail(settings.smtp, { ...mail, messageId }).then(
    () => null,
    (error) => {
      log.warn({ err: error, messageId: id }, 'An email was not accepted')
      return problemOfSmtp(error)
    },
  )
}

export async function postToWebhook(studio: Studio, id: string, webhook: AlertWebhook, body: string): Promise<Problem> {
  const { secrets, clock } = studio
  const { format, sealedUrl, sealedSecret } = webhook
  const signature = sealedSecret ? signatureHeaders(secrets.open(sealedSecret), id, body, clock.now()) : {}
  const url = new URL(secrets.open(sealedUrl))
  // Without this, Discord answers before it has stored the message, and reports no failure to do so.
  if (format === 'discord') url.searchParams.set('wait', 'true')
  const outbound = createOutbound()
  const reply = await outbound.send({
    url,
    method: 'POST',
    headers: { 'content-type': 'application/json', 'user-agent': 'Studio', ...signature },
    body,
    maxBytes: MAX_WEBHOOK_ANSWER_BYTES,
    limit: WEBHOOK_TIMEOUT_MS,
  })
  await outbound.close()
  return problemOfReply(reply, clock.now(), format !== 'standard')
}

function signatureHeaders(secret: string, id: string, body: string, now: Date): Record<string, string> {
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / SECOND)),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  }
}
