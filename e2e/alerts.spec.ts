import { Webhook } from 'standardwebhooks'
import type { AgentDefinition } from '@/lib/kit'
import { ALERT_KINDS } from '@/lib/subjects/alerts/kinds'
import { type Mailbox, type Receiver, startMailbox, startReceiver } from '@/test/receivers'
import { ADMIN, expect, expectAccessible } from './support'
import { test as base, visit } from './support/schedules'

const test = base.extend<{ mailbox: Mailbox; receiver: Receiver }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  mailbox: async ({}, use) => {
    const mailbox = await startMailbox()
    await use(mailbox)
    await mailbox.close()
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  receiver: async ({}, use) => {
    const receiver = await startReceiver()
    await use(receiver)
    await receiver.close()
  },
  ownServer: ({ mailbox }, use) => use({ SMTP_URL: mailbox.url }),
})

function writer(scheduledStart: boolean): AgentDefinition {
  return { slug: 'writer', scheduledStart, run: async () => {} }
}

test('a withdrawal is one message in the inbox, which leads to its cause', async ({ page, host, addSchedule }) => {
  const controller = await host(writer(true))
  for (const name of 'ABCDEFG') await addSchedule({ agent: 'writer', name: `Report ${name}` })
  await visit(page, '/w/acme/inbox')
  await expect(page.getByText('No alerts')).toBeVisible()

  await controller.register([writer(false)])
  const message = page.getByRole('article')
  const inbox = page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Inbox' })
  await expect(inbox).toHaveText('Inbox1', { timeout: 30_000 })
  await expect(message).toContainText(/7 schedules are paused.*Report A.*and 2 more/)
  await expectAccessible(page)

  await message.getByRole('link', { name: 'Open the agent' }).click()
  await expect(page).toHaveURL('/w/acme/agents/writer')
  await expect(inbox).toHaveText('Inbox')

  await inbox.click()
  await message.getByRole('button', { name: 'Mark as unread' }).click()
  await expect(inbox).toHaveText('Inbox1')
  await page.getByRole('link', { name: 'Unread' }).click()
  await expect(page).toHaveURL(/unread=true/)
  await page.getByRole('button', { name: 'Mark all as read' }).click()
  await expect(page.getByText('You have read everything')).toBeVisible()
})

test('each channel has a test button and a delivery log', async ({ page, mailbox, receiver }) => {
  await visit(page, '/w/acme/settings/alerts')
  const dialog = page.getByRole('dialog')
  const email = page.getByRole('region', { name: 'Email' })
  // The test stays unanswered until another change has been stored.
  await page.route('**/change/testAlertEmail', async (route) => {
    const [response] = await Promise.all([route.fetch(), page.waitForResponse('**/change/updateAlertEmail')])
    await route.fulfill({ response })
  })
  await email.getByRole('button', { name: 'Send a test' }).click()
  await expect.poll(() => mailbox.emails).toMatchObject([{ to: [{ address: ADMIN.email }] }])
  await email.getByRole('switch').click()
  await expect(email.getByRole('switch')).not.toBeChecked()

  await page.getByRole('button', { name: 'Add a webhook' }).click()
  await dialog.getByLabel('Name').fill('On call')
  await dialog.getByLabel('Address').fill('no address')
  await dialog.getByText('Leave some alerts out').click()
  await dialog.getByLabel('Recovery').uncheck()
  await dialog.getByRole('button', { name: 'Add' }).click()
  await expect(dialog.getByRole('alert')).toContainText('http or https')
  await expectAccessible(page)
  await dialog.getByLabel('Address').fill(`${receiver.origin}/hush`)
  await dialog.getByRole('button', { name: 'Add' }).click()
  const secret = await dialog.getByText(/^whsec_/).innerText()
  await dialog.getByRole('button', { name: 'I have copied it' }).click()

  const row = page.getByRole('listitem').filter({ hasText: 'On call' })
  await expect(row).toContainText(`${ALERT_KINDS.length - 1} kinds`)
  receiver.statuses.push(500)
  await row.getByRole('button', { name: 'Send a test' }).click()
  await expect(row).toContainText('answered with status 500')
  await row.getByRole('button', { name: 'Send a test' }).click()
  await expect(row).toContainText('Delivered')
  const verified = receiver.requests.map(({ body, headers }) => new Webhook(secret).verify(body, headers as never))
  expect(verified).toMatchObject([{ type: 'alerts.test' }, { type: 'alerts.test' }])

  await visit(page, page.url())
  expect(await page.content()).not.toMatch(/whsec_|\/hush/)
  await expectAccessible(page)
  await row.getByRole('button', { name: 'Delivery log' }).click()
  await expect(dialog.getByRole('row', { name: /Test message/ })).toHaveText([/Delivered/, /status 500.*Failed/])
  await expectAccessible(page)
  await page.keyboard.press('Escape')

  receiver.statuses.push(410)
  await row.getByRole('button', { name: 'Send a test' }).click()
  await expect(row).toContainText('so nothing more is sent')
  await row.getByRole('button', { name: 'Turn on' }).click()
  await expect(row).not.toContainText('so nothing more is sent')

  await row.getByRole('button', { name: 'Actions for On call' }).click()
  await page.getByRole('menuitem', { name: 'Edit' }).click()
  await dialog.getByLabel('The whole workspace’s alerts').check()
  await dialog.getByRole('button', { name: 'Save' }).click()
  await expect(row).toContainText(new RegExp(`The whole workspace.*${ALERT_KINDS.length - 1} kinds`))

  await row.getByRole('button', { name: 'Actions for On call' }).click()
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await dialog.getByRole('button', { name: 'Delete' }).click()
  await expect(page.getByText('No webhooks yet')).toBeVisible()
})
