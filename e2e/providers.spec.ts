import { startStandIn } from '@/examples/stand-in-provider/server'
import { expect, expectAccessible } from './support'
import { choose } from './support/controls'
import { test, visit } from './support/schedules'

const KEY = 'sk-test-0123456789'

test('an admin adds a provider, finds its key wrong, mends it and deletes it', async ({ page }) => {
  const standIn = await startStandIn({
    kind: 'anthropic',
    apiKey: KEY,
    models: ['small'],
    reply: () => ({ text: 'OK' }),
  })
  try {
    await visit(page, '/w/acme/settings/providers')
    const dialog = page.getByRole('dialog')
    const row = page.getByRole('listitem').filter({ hasText: 'Research' })
    async function chooseAction(action: string): Promise<void> {
      await row.getByRole('button', { name: 'Actions for Research' }).click()
      await page.getByRole('menuitem', { name: action }).click()
    }

    await page.getByRole('button', { name: 'Add a provider' }).click()
    await choose(dialog, 'Kind', 'Ollama')
    await expect(dialog).toContainText('Ollama silently cuts')
    await choose(dialog, 'Kind', 'Anthropic')
    await dialog.getByLabel('Name').fill('Research')
    await dialog.getByLabel('API key').fill('sk-wrong-0123456789')
    await dialog.getByLabel('Base URL').fill(`${standIn.baseUrl}/messages`)
    await dialog.getByText('Extra options and prices').click()
    await dialog.getByRole('button', { name: 'Add a price' }).click()
    await dialog.getByLabel('Model').fill('small')
    await dialog.getByLabel('Input', { exact: true }).fill('$0,5')
    await dialog.getByLabel('Output').fill('2')
    await expectAccessible(page)
    await dialog.getByRole('button', { name: 'Add', exact: true }).click()

    await row.getByRole('button', { name: 'Test “Research”' }).click()
    await dialog.getByRole('button', { name: 'Test' }).click()
    await expect(dialog.getByRole('status')).toContainText('HTTP 401: Incorrect API key provided: [redacted]')
    await dialog.getByRole('button', { name: 'Close' }).click()
    await expectAccessible(page)

    await chooseAction('Edit')
    await expect(dialog.getByLabel('API key')).toHaveValue('')
    await expect(dialog.getByLabel('Input', { exact: true })).toHaveValue('0.5')
    await dialog.getByLabel('API key').fill(KEY)
    await dialog.getByRole('button', { name: 'Save' }).click()

    await row.getByRole('button', { name: 'Test “Research”' }).click()
    await choose(dialog, 'Model', 'small')
    await dialog.getByRole('button', { name: 'Test' }).click()
    await expect(dialog.getByRole('status')).toHaveText('The model small answered.')
    await dialog.getByRole('button', { name: 'Close' }).click()

    await chooseAction('Delete')
    await dialog.getByRole('button', { name: 'Delete' }).click()
    await expect(page.getByText('Provider deleted.', { exact: true })).toBeVisible()
    await expect(row).toHaveCount(0)
  } finally {
    standIn.close()
  }
})
