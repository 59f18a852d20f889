import { createTransport } from 'nodemailer'
import type { Settings } from '@/lib/server/settings'
import { SECOND } from './time'

const SMTP_TIMEOUT = 15 * SECOND

export interface Mail {
  to: string
  subject: string
  text: string
  /** The same on every attempt, so that a mailbox can drop a repeat. */
  messageId?: string
}

/** Resolves once the SMTP server has accepted the message. Never call it inside a transaction. */
export async function sendMail(smtp: NonNullable<Settings['smtp']>, mail: Mail): Promise<void> {
  const transport = createTransport({
    url: smtp.url,
    connectionTimeout: SMTP_TIMEOUT,
    greetingTimeout: SMTP_TIMEOUT,
    socketTimeout: SMTP_TIMEOUT,
  })
  try {
    await transport.sendMail({ ...mail, from: smtp.from })
  } finally {
    transport.close()
  }
}
