import { once } from 'node:events'
import { connect } from 'node:net'
import { range } from 'es-toolkit'
import { createTransport } from 'nodemailer'
import { expect, onTestFinished, test } from 'vitest'
import { startMailbox } from '@/test/receivers'
import { sendMail, transportOptions } from './mail'

const MAIL = { to: 'owner@example.com', subject: 'Hello', text: 'Hello' }
const FROM = 'studio@example.com'

async function openMailbox() {
  const mailbox = await startMailbox()
  onTestFinished(mailbox.close)
  return mailbox
}

test.each([
  ['smtp://user:hunter2@mail.example.com', 'ETLS', []],
  ['smtp://user:hunter2@mail.example.com?requireTLS=false&ignoreTLS=true&opportunisticTLS=true', 'ETLS', []],
  ['smtp://user:hunter2@127.0.0.1.example.com', 'ETLS', []],
  ['smtp://user:hunter2@localhost', 'sent', ['hunter2']],
  ['smtp://user:hunter2@127.0.0.1', 'sent', ['hunter2']],
  ['smtp://user:hunter2@[::1]', 'sent', ['hunter2']],
  ['smtp://relay.example.com', 'sent', []],
])('with no STARTTLS on offer, %s gives %s', async (url, result, passwords) => {
  const mailbox = await openMailbox()
  // Whatever host the address names, the conversation is with the test's own server.
  const connection = connect(Number(new URL(mailbox.url).port), '127.0.0.1')
  await once(connection, 'connect')
  const sent = createTransport({ ...transportOptions(url), connection }).sendMail({ ...MAIL, from: FROM })
  expect(await sent.then(() => 'sent').catch(({ code }) => code)).toBe(result)
  expect(mailbox.passwords).toEqual(passwords)
})

test('all senders together stay within three connections, and a refusal holds up no other', async () => {
  const mailbox = await openMailbox()
  mailbox.refusals.push(550)
  await Promise.allSettled(range(6).map(() => sendMail({ url: mailbox.url, from: FROM }, MAIL)))
  expect(mailbox.emails).toHaveLength(5)
})

test('a server that has too many connections is tried again', async () => {
  const mailbox = await openMailbox()
  mailbox.refusals.push(432)
  await sendMail({ url: mailbox.url, from: FROM }, MAIL)
  expect(mailbox.emails).toHaveLength(1)
})
