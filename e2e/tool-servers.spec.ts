import { type ProtectedTools, serveProtectedTools } from '@/test/mcp-oauth'
import { test as base, expect, expectAccessible } from './support'
import { visit } from './support/schedules'

const test = base.extend<{ tools: ProtectedTools }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  tools: async ({}, use) => {
    const tools = await serveProtectedTools()
    await use(tools)
    tools.close()
  },
})

test('an admin adds a server, signs in to it, ticks its tools, and reconnects it', async ({ page, tools }) => {
  const dialog = page.getByRole('dialog')
  const row = page.getByRole('main').getByRole('listitem').filter({ hasText: 'Helpdesk' })
  await visit(page, '/w/acme/settings/tool-servers')
  await page.getByRole('button', { name: 'Add a tool server' }).click()
  await dialog.getByLabel('Name').fill('Helpdesk')
  await dialog.getByLabel('Address', { exact: true }).fill(` ${tools.url} `)
  await dialog.getByRole('button', { name: 'Add', exact: true }).click()

  await row.getByRole('button', { name: 'Sign in' }).click()
  await page.getByRole('link', { name: 'Allow' }).click()
  await expect(page).toHaveURL('/w/acme/settings/tool-servers')
  await expect(row).toContainText('Signed in')

  await row.getByRole('button', { name: 'Choose tools' }).click()
  await dialog.getByRole('button', { name: 'None' }).click()
  await dialog.getByRole('checkbox', { name: 'echo' }).check()
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Save' }).click()
  await expect(row).toContainText('1 of 4 tools allowed')

  tools.tokens = undefined
  await row.getByRole('button', { name: 'Refresh tools' }).click()
  await expect(row).toContainText('The authorisation was revoked')
  await row.getByRole('button', { name: 'Reconnect' }).click()
  await page.getByRole('link', { name: 'Allow' }).click()
  await expect(row).toContainText(/Signed in.*1 of 4 tools allowed/)
  await expectAccessible(page)

  await visit(page, '/w/acme/settings/tool-servers/callback?state=spent&code=spent')
  await expect(page.getByText('This sign-in has expired')).toBeVisible()
  await expectAccessible(page)
})
