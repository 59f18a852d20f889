import { announcer } from '../examples/agents/announcer'
import { expect, expectAccessible } from './support'
import { test, visit } from './support/schedules'

test("a person changes and approves an agent's document, and reads what its steps made", async ({
  page,
  api,
  host,
}) => {
  await host(announcer)
  const input = { title: 'This week', points: 'Tea is at four' }
  const { runId } = await api<'executeAgent'>('POST /api/agents/announcer/execute', { input })
  const region = (name: string) => page.getByRole('region', { name, exact: true })
  await visit(page, `/w/acme/runs/${runId}`)
  await expect(page.getByRole('article').getByRole('heading', { name: 'This week' })).toBeVisible()
  await expect(page.getByRole('main')).not.toContainText('human_input')
  await expectAccessible(page)

  await page.getByRole('textbox', { name: 'Text' }).fill('Tea is at five')
  await page.getByLabel('Approve this announcement').check()
  await page.getByRole('button', { name: 'Send review' }).click()
  await expect(region('Result')).toContainText('Tea is at five')

  await region('Steps').locator('summary', { hasText: 'Draft' }).click()
  await expect(region('Steps')).toContainText('Tea is at four')
  await region('Steps').getByText('Case details').click()
  await expect(region('Steps')).toContainText(/edited\s*true/)
  await expectAccessible(page)
})
