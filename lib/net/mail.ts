import { Mutex, retry } from 'es-toolkit'
import ipaddr from 'ipaddr.js'
import { createTransport } from 'nodemailer'
import { SECOND } from '@/lib/base/time'

const SMTP_TIMEOUT = 15 * SECOND

/** Microsoft 365 allows a mailbox three connections, and other nodes need theirs, so this process opens one. */
const connection = new Mutex()

/** How servers refuse one connection too many. Other nodes' mail leaves within seconds, so a short wait mends it. */
const BUSY_CODES = [421, 432]
const WHILE_BUSY = {
  retries: 3,
  delay: (tries: number) => (SECOND / 2) * 2 ** tries,
  shouldRetry: (error: unknown) => BUSY_CODES.includes((error as { responseCode?: number }).responseCode ?? 0),
}

/** These keep a mailbox from answering with an out-of-office reply. */
const AUTOMATIC = { 'Auto-Submitted': 'auto-generated', 'X-Auto-Response-Suppress': 'OOF, AutoReply' }

export interface MailServer {
  url: string
  from: string
}

export interface Mail {
  to: string
  subject: string
  text: string
  html?: string
  /** The same on every attempt, so that a mailbox can drop a repeat. */
  messageId?: string
}

function isLoopback(hostname: string): boolean {
  const host = hostname.toLowerCase().replace(/^\[|\]$/g, '')
  return host === 'localhost' || (ipaddr.isValid(host) && ipaddr.process(host).range() === 'loopback')
}

/** A password leaves this machine only over TLS. Nodemailer lets nothing in the address undo `requireTLS`. */
export function transportOptions(url: string) {
  const { hostname, username, password } = new URL(url)
  return {
    url,
    ...(Boolean(username || password) && !isLoopback(hostname) && { requireTLS: true }),
    connectionTimeout: SMTP_TIMEOUT,
    greetingTimeout: SMTP_TIMEOUT,
    socketTimeout: SMTP_TIMEOUT,
  }
}

/** Resolves once the SMTP server has accepted the message. Never call it inside a transaction. */
export async function sendMail(smtp: MailServer, mail: Mail): Promise<void> {
  const transport = createTransport(transportOptions(smtp.url))
  await connection.acquire()
  try {
    await retry(() => transport.sendMail({ ...mail, from: smtp.from, headers: AUTOMATIC }), WHILE_BUSY)
  } finally {
    transport.close()
    connection.release()
  }
}
