import { Webhook } from 'standardwebhooks'
import { startA2aAgent } from '@/test/a2a'
import { startReceiver } from '@/test/receivers'
import { expect, expectAccessibleInBothThemes } from './support'
import { choose } from './support/controls'
import { confirm } from './support/people'
import { test, visit } from './support/schedules'

test('an admin connects an A2A agent and an HTTP one, and each does a job', async ({ page, api, addSchedule }) => {
  const [forecaster, service] = [await startA2aAgent('0.3'), await startReceiver()]
  const dialog = page.getByRole('dialog')
  async function connect(kind: string): Promise<void> {
    await visit(page, '/w/acme/agents')
    await page.getByRole('button', { name: 'Connect an agent' }).first().click()
    await dialog.getByRole('radio', { name: kind }).check()
  }
  async function pick(item: string): Promise<void> {
    await page.getByRole('button', { name: 'More actions' }).first().click()
    await page.getByRole('menuitem', { name: item }).click()
  }

  await connect('A2A')
  await page.getByLabel('Card address').fill(`${forecaster.origin}/nothing.json`)
  await confirm(page, 'Read the card')
  await expect(dialog.getByRole('alert')).toContainText('HTTP 404')
  await page.getByLabel('Card address').fill(forecaster.origin)
  await page.getByLabel('Credentials').fill('Authorization: Bearer forecast-key')
  await confirm(page, 'Read the card')
  await expect(dialog.getByText('Daily forecast')).toBeVisible()
  await page.getByLabel('Allow scheduled starts').check()
  await expectAccessibleInBothThemes(page)
  await confirm(page, 'Add the agent')
  await expect(page.getByRole('region', { name: 'Skills' })).toContainText('Daily forecast')
  await addSchedule({ agent: 'forecaster', name: 'Morning forecast', input: { taskPrompt: 'Nice' } })

  await pick('Edit')
  await page.getByLabel('Allow scheduled starts').uncheck()
  await confirm(page, 'Save')
  await expect(page.getByText('only a person can start it.', { exact: false }).first()).toBeVisible()
  await expect(page.getByRole('row', { name: 'Morning forecast' })).toContainText('Paused')
  await page.getByRole('link', { name: 'Run now' }).click()
  await choose(page, 'Mission', test.info().testId)
  await page.getByRole('textbox', { name: 'Message' }).fill('Lyon')
  await page.getByRole('main').locator('button[type=submit]').click()
  await expect(page.getByText('Sunny in Lyon')).toBeVisible({ timeout: 20_000 })

  await connect('HTTP')
  await dialog.getByLabel('Name').fill('Sales flow')
  await dialog.getByLabel('Address').fill(`${service.origin}/sales`)
  await confirm(page, 'Add the agent')
  const first = await dialog.locator('pre').innerText()
  await page.getByRole('link', { name: 'Open the agent' }).click()
  await pick('Renew the signing secret')
  await confirm(page, 'Renew')
  const renewed = await dialog.locator('pre').innerText()
  await confirm(page, 'Done')

  service.statuses.push(202)
  const { runId } = await api<'executeAgent'>('POST /api/agents/sales-flow/execute', { input: { region: 'North' } })
  await expect.poll(() => service.requests).toHaveLength(1)
  const [{ body, headers }] = service.requests as [{ path: string; body: string; headers: Record<string, string> }]
  for (const secret of [first, renewed]) expect(new Webhook(secret).verify(body, headers)).toEqual({ region: 'North' })
  await fetch(headers['studio-callback-url'] as string, { method: 'POST', body: '{"result": "Sales rose."}' })
  await visit(page, `/w/acme/runs/${runId}`)
  await expect(page.getByText('Sales rose.')).toBeVisible()
  forecaster.close()
  await service.close()
})
