import { once } from 'node:events'
import type { AgentDefinition } from '@/lib/kit'
import { expect, expectAccessible } from './support'
import { typeDate } from './support/controls'
import { test, visit } from './support/schedules'

const LIST = '/w/acme/schedules'

function metered(slug: string): AgentDefinition {
  return {
    slug,
    scheduledStart: true,
    billingCatalog: [{ sku: 'words', unit: 'token' }],
    async run({ reportUsage }) {
      await reportUsage({ sku: 'words', quantity: 1200 })
    },
  }
}

test('the page explains an instant, charts the runs and lists who changed what', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await host(metered('digest'))
  const { id } = await addSchedule({ agent: 'digest', name: 'Digest', cron: '0 7 1 1 *', timezone: 'Europe/Paris' })
  await api(`POST /api/schedules/${id}/trigger`, {})
  await api(`POST /api/schedules/${id}/trigger`, {})
  await visit(page, `${LIST}/${id}`)
  await expect(page.getByRole('row', { name: /Succeeded/ })).toHaveCount(2)
  await expect(page.getByRole('figure')).toHaveText([/Duration/, /Tokens/])
  const tokens = page.getByRole('figure', { name: 'Tokens' })
  await tokens.getByRole('button').click()
  await expect(tokens.getByRole('cell')).toHaveText(['1,200', '1,200'])

  const explanation = page.getByRole('region', { name: 'What happened at…' })
  await typeDate(explanation, 'Date and time (Europe/Paris)', '2020-01-01T07:00')
  await expect(page).toHaveURL(/at=2020-01-01T06%3A00/)
  await expect(explanation).toContainText('The schedule did not exist yet')

  await page.getByRole('button', { name: 'Pause', exact: true }).click()
  await page.getByLabel('Note').fill('Waiting for new figures')
  await typeDate(page, 'Resume by itself on', '2099-06-01T12:00')
  await expectAccessible(page)
  await page.getByRole('dialog').getByRole('button', { name: 'Pause' }).click()
  await expect(page.getByText(/It resumes on Jun 1, 2099, 12:00 \(UTC\)/)).toBeVisible()
  await typeDate(explanation, 'Date and time (Europe/Paris)', '2098-01-01T07:00')
  await expect(explanation).toContainText(/falls in a pause.*Waiting for new figures/)
  await explanation.getByRole('link', { name: 'See who changed what' }).click()
  await expect(page.getByRole('region', { name: 'Who changed what' })).toContainText('Waiting for new figures')
  await expectAccessible(page)
})

test('Run now starts one job on a double click, and asks while that one is under way', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await host({ slug: 'slow', scheduledStart: true, run: async ({ signal }) => void (await once(signal, 'abort')) })
  const { id } = await addSchedule({ agent: 'slow', name: 'Slow work' })
  const runCount = async () => (await api<'listRuns'>(`GET /api/runs?scheduleId=${id}`)).items.length
  await visit(page, `${LIST}/${id}`)
  await page.getByRole('button', { name: 'Run now' }).dblclick()
  await expect(page.getByRole('row', { name: /Running/ })).toBeVisible()

  await page.getByRole('button', { name: 'Run now' }).click()
  await expect(page.getByRole('dialog')).toContainText('A run is already under way')
  expect(await runCount()).toBe(1)

  await api('PATCH /api/agents/slow', { limits: { maxConcurrentTasks: 1 } })
  await page.getByRole('button', { name: 'Run anyway' }).click()
  await expect(page.getByRole('row', { name: /Queued/ })).toBeVisible()
  expect(await runCount()).toBe(2)
})

test('deleting a schedule keeps its runs, and another tab says that it is gone', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await host(metered('retired'))
  const { id } = await addSchedule({ agent: 'retired', name: 'Old report' })
  await api(`POST /api/schedules/${id}/trigger`, {})
  await visit(page, `${LIST}/${id}`)
  const other = await page.context().newPage()
  await other.goto(page.url())
  await page.getByRole('button', { name: 'More actions' }).click()
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
  await expect(page).toHaveURL(LIST)
  await expect(page.getByRole('link', { name: 'Old report' })).toBeHidden()
  expect((await api<'listRuns'>(`GET /api/runs?scheduleId=${id}`)).items).toMatchObject([{ scheduleDeleted: true }])
  await expect(other.getByRole('heading', { name: 'Page not found' })).toBeVisible()
})

test('a schedule from the file is marked, and cannot be edited', async ({ page, api, host }) => {
  await host(metered('declared'))
  const yaml = "agents: [{ name: declared, schedules: [{ name: year-end, cron: '@yearly' }] }]"
  await api('POST /api/config', { yaml, allowRemovals: true })
  await page.goto(`${LIST}?agent=declared`)
  await page
    .getByRole('row', { name: /studio\.yaml/ })
    .getByRole('link', { name: 'year-end' })
    .click()
  const edit = page.getByRole('button', { name: 'Edit' })
  await expect(edit).toBeDisabled()
  await expect(edit).toHaveAccessibleDescription(/studio\.yaml/)
  await expect(page.getByRole('button', { name: 'Run now' })).toBeEnabled()
  await page.goto(`${page.url()}/edit`)
  await expect(page.getByText('This schedule cannot be edited here')).toBeVisible()
})
