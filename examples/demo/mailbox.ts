import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { getRequestListener } from '@hono/node-server'
import { Hono } from 'hono'
import { html } from 'hono/html'
import PostalMime, { type Email } from 'postal-mime'
import { SMTPServer } from 'smtp-server'
import { listen } from '@/lib/server/listen'

const MOST_KEPT = 50
const POLICY = "default-src 'none'; style-src 'unsafe-inline'"

interface DemoMailbox {
  smtpUrl: string
  /** The page that shows the emails. */
  link: string
  close(): Promise<unknown>
}

/** A mail server on loopback that passes nothing on, and a page that shows the latest emails that it received. */
export async function startDemoMailbox(): Promise<DemoMailbox> {
  let emails: Email[] = []
  const smtp = new SMTPServer({
    disabledCommands: ['STARTTLS', 'AUTH'],
    disableReverseLookup: true,
    onData(stream, _, done) {
      buffer(stream)
        .then((raw) => PostalMime.parse(raw))
        .then((email) => {
          emails = [email, ...emails].slice(0, MOST_KEPT)
          done()
        }, done)
    },
  })
  const socket = smtp.listen(0, '127.0.0.1')
  await once(socket, 'listening')

  // An email can hold a link that resets a password, so the page's address cannot be guessed.
  const path = `/${randomUUID()}`
  const headers = { 'content-security-policy': POLICY, 'referrer-policy': 'no-referrer' }
  const app = new Hono().get(path, (c) => c.html(pageOf(emails), 200, headers))
  const listener = await listen('127.0.0.1', 0)
  listener.serve(getRequestListener(app.fetch, { overrideGlobalObjects: false }))
  return {
    smtpUrl: `smtp://127.0.0.1:${(socket.address() as AddressInfo).port}`,
    link: `http://127.0.0.1:${listener.port}${path}`,
    close: () => Promise.all([listener.close(), new Promise<void>((done) => smtp.close(done))]),
  }
}

function pageOf(emails: Email[]): ReturnType<typeof html> {
  return html`<!doctype html>
    <html lang="en">
      <meta name="viewport" content="width=device-width" />
      <title>Demo mailbox</title>
      <style>
        body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 system-ui; color: #18181b }
        article { margin-top: 1rem; padding: 1rem 1.25rem; border: 1px solid #d4d4d8; border-radius: 8px }
        h1, h2, p { margin: 0 }
        h2 { font-size: 1rem }
        p { color: #52525b }
        iframe { width: 100%; height: 33rem; border: 0 }
        pre { font: inherit; white-space: pre-wrap; overflow-wrap: anywhere }
      </style>
      <main>
        <h1>Demo mailbox</h1>
        <p>Every email that the demo sends ends here, whatever its address. Reload the page to see new ones.</p>
        ${emails.length > 0 ? emails.map(articleOf) : html`<article>No email has come yet.</article>`}
      </main>
    </html>`
}

function articleOf({ subject, to = [], html: markup, text }: Email): ReturnType<typeof html> {
  const body = markup
    ? html`<iframe title="${subject}" sandbox="allow-popups allow-popups-to-escape-sandbox" srcdoc="${`<base target="_blank">${markup}`}"></iframe>`
    : html`<pre>${text}</pre>`
  return html`<article><h2>${subject}</h2><p>To ${to.map(({ address }) => address).join(', ')}</p>${body}</article>`
}
