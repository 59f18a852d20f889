import { expect, expectAccessible } from './support'
import { runUntil, worker } from './support/runs'
import { test, visit } from './support/schedules'

test.use({ ownServer: {} })

test('one screen says whether everything is fine, and each need leads to its fix', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await visit(page, '/w/acme')
  await expect(page.getByText('Put your first agent to work')).toBeVisible()
  await expectAccessible(page)

  const controller = await host(worker('writer'), worker('careful'), worker('leaver'))
  await expect(page.getByText('Create your first schedule')).toBeVisible()
  const digest = await addSchedule({ agent: 'writer', name: 'Digest' })
  await runUntil(api, digest, 'succeeded')
  await expect(page.getByText('Nothing needs you')).toBeVisible()
  const summary = page.getByRole('region', { name: 'Summary' })
  await expect(summary).toContainText('In the last 7 days, 1 run was due: 1 succeeded. That cost $0.02.')
  await expect(page.getByRole('region', { name: 'Cost' })).toContainText('900 tokens were used.')
  await page.getByRole('link', { name: '30 days' }).click()
  await expect(page).toHaveURL(/period=30d/)
  await visit(page, '/w/acme')
  await expect(summary).toContainText('In the last 30 days')
  await expect(page.getByRole('region', { name: 'Coming up' })).toContainText(/Digest.*Jan 1/)
  await expect(page.getByRole('region', { name: 'Tokens today' })).toContainText('900 of 200,000')

  const failing = await addSchedule({ agent: 'writer', name: 'Import', input: { fail: 'No such folder' } })
  await runUntil(api, failing, 'failed')
  await api('PATCH /api/agents/writer', { limits: { maxTokensPerDay: 2000 } })
  await api('PATCH /api/agents/careful', { approval: { mode: 'all' } })
  await runUntil(api, await addSchedule({ agent: 'careful', name: 'Payout' }), 'pending_approval')
  await addSchedule({ agent: 'leaver', name: 'Sweep' })
  await controller.register([worker('writer'), worker('careful')])

  const needs = [
    ['Schedules that need attention', /Sweep.*stopped accepting/, 'Resume'],
    ['Awaiting approval', /Payout/, 'Approve'],
    ['Manual runs that failed', /Import.*No such folder/, 'Run again'],
    ['Agents near their budget', /writer.*90%/, 'Run now'],
  ] as const
  const link = (list: string, name: RegExp) => page.getByRole('list', { name: list }).getByRole('link', { name })
  for (const [list, name] of needs) await expect(link(list, name)).toBeVisible()
  await expectAccessible(page)
  for (const [list, name, fix] of needs) {
    await link(list, name).click()
    await expect(page.getByRole('main').getByText(fix, { exact: true }).first()).toBeVisible()
    await page.goBack()
  }

  await api('PATCH /api/agents/writer', { limits: { maxTokensPerDay: 100_000 } })
  for (let count = 0; count < 3; count++) await runUntil(api, failing, 'failed')
  await expect(page.getByRole('heading', { name: 'Manual runs that failed 4' })).toBeVisible()
  await page.getByRole('link', { name: /See all.*Manual runs that failed/ }).click()
  await expect(page.getByRole('button', { name: 'Remove the filter: Manual runs that failed' })).toBeVisible()
  await expect(page.getByRole('table', { name: 'Runs' }).getByRole('link')).toHaveText(Array(4).fill('Import'))
})
