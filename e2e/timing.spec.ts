import { hostReport } from '@/examples/agents/host-report'
import { expect, expectAccessible } from './support'
import { choose, typeDate } from './support/controls'
import { test, visit } from './support/schedules'

test('a misleading expression becomes an interval, and then follows another schedule', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await host({ ...hostReport, slug: 'timed', name: 'Timed' })
  const input = { title: 'Check', seconds: 1 }
  const first = await addSchedule({ agent: 'timed', name: 'Gather figures', input })
  const { id } = await addSchedule({ agent: 'timed', name: 'Timed check', input })
  const preview = page.getByRole('region', { name: 'Next runs' })
  async function save(): Promise<object> {
    await expectAccessible(page)
    await page.getByRole('button', { name: /^Save/ }).click()
    await expect(page).toHaveURL(new RegExp(`${id}$`))
    return api<'getSchedule'>(`GET /api/schedules/${id}`)
  }

  await visit(page, `/w/acme/schedules/${id}/edit`)
  await choose(page, 'Repeat', 'Monthly, on a working day')
  await expect(preview).toContainText('on the last working day of the month')
  await choose(page, 'Repeat', 'By a cron expression')
  await page.getByLabel('Cron expression').fill('*/90 * * * *')
  await page.getByRole('button', { name: 'Run every 90 minutes' }).click()
  await expect(preview).toContainText('16 runs a day')
  await page.getByLabel('Interval', { exact: true }).fill('2 weeks')
  await typeDate(page, 'First run', '2099-01-03T09:30')
  await choose(page, 'On a day off', 'Move it to the working day after')
  await expect(preview).toContainText('Every 2 weeks on Saturday at 09:30')
  expect(await save()).toMatchObject({ cron: null, every: '2w', nextRunAt: '2099-01-05T09:30:00.000Z' })

  await visit(page, `/w/acme/schedules/${id}/edit`)
  await choose(page, 'Repeat', 'After another schedule')
  await choose(page, 'Schedule to follow', 'Gather figures')
  await expect(preview).toContainText('After each successful scheduled run of “Gather figures”')
  expect(await save()).toMatchObject({ every: null, after: first.id, onDayOff: 'skip' })
  await expect(page.getByRole('link', { name: 'Gather figures' })).toBeVisible()
})
