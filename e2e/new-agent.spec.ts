import type { Page } from '@playwright/test'
import { startStandIn } from '@/examples/stand-in-provider/server'
import { startChat } from '@/test/chats'
import { serveProtectedTools } from '@/test/mcp-oauth'
import { type Mailbox, startMailbox } from '@/test/receivers'
import { test as base, expect, expectAccessible } from './support'
import { choose } from './support/controls'
import { visit } from './support/schedules'

const KEY = 'sk-test-0123456789'
const TICKET = 'Printer on fire'
const DIGEST = `## Tickets\n\n**One** is urgent.\n\n| Ticket | Owner |\n|---|---|\n| ${TICKET} | Support |`

const test = base.extend<{ mailbox: Mailbox }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  mailbox: async ({}, use) => {
    const mailbox = await startMailbox()
    await use(mailbox)
    await mailbox.close()
  },
  ownServer: ({ mailbox }, use) => use({ SMTP_URL: mailbox.url }),
})

/** Lets the next request for this operation reach Studio, and loses its answer. */
async function loseAnswer(page: Page, operation: string): Promise<void> {
  await page.route(`**/change/${operation}`, async (route) => {
    await route.fetch()
    await route.abort()
    await page.unrouteAll()
  })
}

test('from an empty workspace to a formatted digest in a mailbox and in Slack', async ({ page, api, mailbox }) => {
  test.slow()
  const [slack, helpDesk] = await Promise.all([startChat('slack'), serveProtectedTools()])
  const asked: string[] = []
  let finishWriting = (): void => {}
  const pause = new Promise<void>((resolve) => {
    finishWriting = resolve
  })
  const model = await startStandIn({
    kind: 'anthropic',
    apiKey: KEY,
    reply({ body }) {
      const request = JSON.stringify(body)
      asked.push(request)
      return request.includes('tool_result') ? { text: DIGEST, pause } : { calls: [['echo', { text: TICKET }]] }
    },
  })
  const dialog = page.getByRole('dialog')
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const step = (name: string) => page.getByRole('region', { name, exact: true })
  async function add(what: string, fields: Record<string, string>): Promise<void> {
    for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(value)
    await dialog.getByRole('button', { name: 'Add', exact: true }).click()
    await expect(dialog, what).toBeHidden()
  }

  try {
    await test.step('one sentence fills in the task, the timing and the address', async () => {
      await visit(page, '/w/acme')
      await expect(page.getByRole('link', { name: 'Connect an agent' })).toBeVisible()
      await page.getByRole('link', { name: 'New agent' }).click()
      await page.getByLabel('Say it in one sentence').fill('Every Friday at 4pm, sum up and send it to a@example.com')
      await button('Continue').click()
      await expect(page.getByRole('textbox', { name: 'What to do on each run' })).toHaveValue('Sum up')
      await expect(step('When')).toContainText(/16:00.*Friday/)
      await expect(page.getByLabel('Email addresses')).toHaveValue('a@example.com')
      await button('Start over').click()
      await dialog.getByRole('button', { name: 'Start over' }).click()
    })

    await test.step('choose a template, and add a provider, a tool server and a webhook in place', async () => {
      await page.getByRole('button', { name: /^Ticket digest/ }).click()
      await expect(step('Model')).toContainText('Add a provider first')
      await button('Try it').click()
      await expect(step('Model').getByRole('alert')).toHaveText('Choose a provider, or add one.')

      await button('Add a provider').click()
      await choose(dialog, 'Kind', 'Anthropic')
      await add('provider', { 'API key': KEY, 'Base URL': model.baseUrl })
      await choose(step('Model'), 'Model', 'stand-in')
      // Enter must not save what is still being written.
      await page.getByLabel('Email addresses').press('Enter')

      await button('Add a tool server').click()
      await add('tool server', { Name: 'Help desk', Address: helpDesk.url })
      const opening = page.context().waitForEvent('page')
      await button('Sign in').click()
      const consent = await opening
      await consent.getByRole('link', { name: 'Allow' }).click()
      await expect(consent).toHaveURL(/tool-servers$/)
      await consent.close()
      await page.getByRole('checkbox', { name: 'echo', exact: true }).check()
      await page.getByRole('checkbox', { name: 'Ask before echo' }).uncheck()

      await page.getByLabel('Email addresses').fill('team@example.com')
      await button('Add a webhook').click()
      await add('webhook', { Name: 'Support channel', Address: slack.url })
      await expect(step('When')).toContainText('08:00')
    })

    await test.step('try it, and see the result while it is written', async () => {
      await page.reload()
      await expect(page.getByRole('checkbox', { name: 'Support channel' })).toBeChecked()
      await loseAnswer(page, 'executeAgent')
      await button('Try it').click()
      await expect(page.getByRole('main').getByRole('alert')).toContainText('did not answer')
      await button('Try it').click()
      await expect(step('Result').getByRole('cell', { name: TICKET })).toBeVisible()
      await expect(step('Try it').getByRole('status')).toHaveText('Running')
      finishWriting()
      await expect(step('Try it').getByRole('status')).toHaveText('Succeeded')
      expect(asked).toHaveLength(2)
      expect(asked[0]).toMatch(/support tickets of \d{4}-\d\d-\d\d/)
      await expectAccessible(page)
    })

    await test.step('another tab tries the same draft, and nothing is scheduled or sent', async () => {
      const other = await page.context().newPage()
      await other.goto(page.url())
      await other.getByLabel('Name', { exact: true }).fill('Morning digest')
      await other.getByRole('button', { name: 'Try again' }).click()
      await expect.poll(() => asked.length).toBe(4)
      await expect(other.getByRole('region', { name: 'Try it' }).getByRole('status')).toHaveText('Succeeded')
      await other.close()
      await expect(page.getByLabel('Name', { exact: true })).toHaveValue('Morning digest')
      expect((await api<'listSchedules'>('GET /api/schedules')).items).toEqual([])
      expect([...mailbox.emails, ...slack.messages]).toEqual([])
    })

    await test.step('save it once, though the first answer is lost', async () => {
      await loseAnswer(page, 'saveAgentDraft')
      await button('Save and schedule').click()
      await expect(page.getByRole('main').getByRole('alert')).toContainText('did not answer')
      await button('Save and schedule').click()
      await expect(page.getByRole('heading', { name: 'Morning digest' })).toBeVisible()
      expect((await api<'listSchedules'>('GET /api/schedules')).items).toMatchObject([{ cron: '0 8 * * 1-5' }])
      expect((await api<'listMissions'>('GET /api/missions')).items).toHaveLength(1)
      const { items } = await api<'listRuns'>('GET /api/runs')
      expect(items).toMatchObject([{ agent: 'morning-digest' }, { agent: 'morning-digest' }])
    })

    await test.step('its run reaches the team, formatted', async () => {
      await button('Run now').click()
      await expect.poll(() => mailbox.emails.length).toBeGreaterThan(0)
      await expect.poll(() => slack.messages.length).toBeGreaterThan(0)
      const [email] = mailbox.emails
      expect(email).toMatchObject({
        to: [{ address: 'team@example.com' }],
        subject: expect.stringContaining('Morning'),
      })
      expect(email?.html).toMatch(new RegExp(`<strong>One</strong>.*<table.*<td[^>]*>${TICKET}</td>`, 's'))
      expect(email?.text).toContain(TICKET)
      expect(slack.messages[0]?.text).toMatch(new RegExp(`\\*Tickets\\*\\s+\\*One\\* is urgent.*${TICKET}`, 's'))
    })

    await test.step('edit its prompt, go back, copy it and retire it', async () => {
      await visit(page, '/w/acme/agents/morning-digest')
      async function chooseAction(action: string): Promise<void> {
        await button('More actions').click()
        await page.getByRole('menuitem', { name: action }).click()
      }
      await chooseAction('Edit')
      await page.getByRole('textbox', { name: 'System prompt' }).fill('Write haiku.')
      await page.reload()
      await expect(page.getByRole('textbox', { name: 'System prompt' })).toHaveValue('Write haiku.')
      await expectAccessible(page)
      await button('Save the changes').click()
      await button('Show version 1').click()
      await expect(dialog.getByRole('deletion').last()).toContainText('haiku')
      await button('Go back to this version').click()
      await expect(step('Prompt versions').getByRole('listitem').first()).toContainText('Version 3Current')
      await expect(page.getByRole('figure', { name: 'System prompt' })).toContainText('You work for a busy team')
      await expectAccessible(page)

      await chooseAction('Duplicate')
      await expect(button('Create the copy')).toBeVisible()
      await expectAccessible(page)
      await button('Create the copy').click()
      await expect(page.getByRole('heading', { name: 'Copy of Morning digest' })).toBeVisible()
      await expect(step('Prompt and tools')).toContainText('Help desk/echo')
      await chooseAction('Retire')
      await dialog.getByRole('button', { name: 'Retire' }).click()
      await expect(button('Run now')).toBeDisabled()
      await button('Restore').click()
      await expect(page.getByRole('link', { name: 'Run now' })).toBeVisible()
    })
  } finally {
    model.close()
    helpDesk.close()
    await slack.close()
  }
})
