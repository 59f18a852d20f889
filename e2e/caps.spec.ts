import { expect, expectAccessible } from './support'
import { test, visit } from './support/schedules'

test.use({ ownServer: {} })

test('an admin sets a cap, learns which agent it cannot restrain, and prices its model', async ({ page, api }) => {
  await api('POST /api/providers', { name: 'Local', kind: 'openai-compatible', baseUrl: 'http://127.0.0.1:9/v1' })
  await api('POST /api/agents', { name: 'Digest', systemPrompt: 'Sum up.', provider: 'Local', model: 'llama3.2' })
  await visit(page, '/w/acme/usage')
  const [caps, dialog] = [page.getByRole('region', { name: 'Monthly cap' }), page.getByRole('dialog')]
  await caps.getByRole('button', { name: 'Set the cap' }).click()
  await dialog.getByLabel('US dollars a month').fill('1,500')
  await dialog.getByRole('button', { name: 'Save' }).click()
  await expect(dialog).toContainText('must be an amount in dollars')
  await dialog.getByLabel('US dollars a month').fill('$12,50')
  await dialog.getByRole('button', { name: 'Save' }).click()
  await expect(caps).toContainText('$12.50')
  await expect(caps).toContainText('Digest uses “llama3.2”, which has no price.')
  await expectAccessible(page)

  await visit(page, '/w/acme/settings/providers')
  await page.getByRole('button', { name: 'Give a price' }).click()
  await dialog.getByLabel('Input', { exact: true }).fill('0,1')
  await dialog.getByLabel('Output').fill('0.4')
  await dialog.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByText('has no price')).toBeHidden()
  expect(await api('GET /api/model-price?provider=Local&model=llama3.2')).toMatchObject({ price: { input: 0.1 } })
})
