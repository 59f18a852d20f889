import { range } from 'es-toolkit'
import { expect, expectAccessible } from './support'
import { typeDate } from './support/controls'
import { worker } from './support/runs'
import { test, visit } from './support/schedules'

test('an owner turns retry on, runs past slots again and spreads a pile-up', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await host(worker('recovering'))
  const { id } = await addSchedule({
    agent: 'recovering',
    name: 'Yearly',
    cron: '0 9 1-3 1 *',
    input: { fail: 'No data' },
  })
  const dialog = page.getByRole('dialog')

  await visit(page, `/w/acme/schedules/${id}/edit`)
  await page.getByLabel('Try a failed run again').check()
  await page.getByLabel('Further tries').fill('3')
  // It cannot be saved until the agent's form has loaded.
  await expect(page.getByLabel('Input as JSON')).toBeVisible()
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByText(/Up to 3 times, 5.* after a failure/)).toBeVisible()

  await api('PATCH /api/agents/recovering', { approval: { mode: 'all' } })
  await page.getByRole('button', { name: 'Redo past runs' }).click()
  await typeDate(dialog, 'First day', '2020-01-01')
  await typeDate(dialog, 'Last day', '2020-01-31')
  await expect(dialog.getByText('There is nothing to run again').first()).toBeVisible()
  await dialog.getByLabel('Every run').check()
  await dialog.getByLabel(/Jan 2, 2020/).uncheck()
  await expect(dialog.getByText('2 runs will start.')).toBeVisible()
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Start 2 runs' }).click()
  await expect(page.getByText('Redoing 2 runs: Yearly')).toBeVisible()
  await expect(page.getByText(/For Jan 3, 2020/)).toBeVisible()
  await page.getByRole('button', { name: 'Cancel the rest' }).click()
  await dialog.getByRole('button', { name: 'Cancel the rest' }).click()
  await expect(page.getByText('Redoing 2 runs')).toBeHidden()

  const later = { agent: 'recovering', cron: '0 9 * * *', startsAt: '2099-01-01T00:00:00Z' }
  for (const number of range(5)) await addSchedule({ ...later, name: `Piled ${number}` })
  await visit(page, '/w/acme/timeline?agent=recovering&day=2099-06-02')
  await page.getByRole('button', { name: 'Spread them' }).click()
  await expect(dialog.getByRole('listitem')).toHaveCount(5)
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Spread 5 schedules' }).click()
  await expect(page.getByText('5 schedules are spread.', { exact: true })).toBeVisible()
  await expect(page.getByText('Biggest pile-up')).toBeHidden()
})
