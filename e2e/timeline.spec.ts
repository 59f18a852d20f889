import { range } from 'es-toolkit'
import { expect, expectAccessible } from './support'
import { runUntil, worker } from './support/runs'
import { test, visit } from './support/schedules'

test('the timeline shows runs, pauses, coming runs and pile-ups, from a week down to an hour', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await host(worker('charted'))
  const ran = await addSchedule({ agent: 'charted', name: 'A report', input: { fail: 'No data' } })
  const runId = await runUntil(api, ran, 'failed')
  const { dueAt } = await api<'getRun'>(`GET /api/runs/${runId}`)
  await api(`POST /api/schedules/${ran.id}/pause`, {})
  const later = { agent: 'charted', cron: '0 9 * * *', startsAt: '2099-01-01T00:00:00Z' }
  for (const number of range(10, 36)) await addSchedule({ ...later, name: `Morning ${number}` })
  const lane = (name: string) => page.getByRole('link', { name: `Runs of ${name}.` })

  await visit(page, `/w/acme/timeline?agent=charted&day=${dueAt.slice(0, 10)}`)
  await expect(lane('A report')).toHaveAccessibleName(/Failed: 1, .*Paused/)
  await expectAccessible(page)
  await lane('A report').locator('path').click({ force: true })
  await expect(page).toHaveURL(new RegExp(`/runs/${runId}`))

  await visit(page, '/w/acme/timeline?agent=charted&day=2099-06-02')
  await page.getByRole('button', { name: 'Next day' }).click()
  await expect(page.getByRole('heading', { name: 'Wednesday, Jun 3, 2099' })).toBeVisible()
  await expect(page.getByText(/Biggest pile-up: 26 schedules on Wed, Jun 3, 2099, 09:00/)).toBeVisible()
  await page.getByRole('link', { name: 'Week', exact: true }).click()
  await expect(lane('Morning 10')).toHaveAccessibleName(/Coming: 7/)
  await expect(page.getByRole('img', { name: '182 scheduled runs in this period' })).toBeVisible()
  await expectAccessible(page)

  const axis = page.getByRole('button', { name: /^Time axis/ })
  const { width } = (await axis.boundingBox()) ?? { width: 0 }
  const atHour = (hour: number) => ({ x: (width * hour) / 168, y: 10 })
  await axis.dragTo(axis, { sourcePosition: atHour(30.5), targetPosition: atHour(35.5) })
  await expect(page.getByRole('heading', { name: /Jun 2, 2099, 06:00\s–\s12:00/ })).toBeVisible()
  await page.keyboard.press('+')
  await expect(page.getByRole('heading', { name: /08:[23]\d\s–\s09:[23]\d/ })).toBeVisible()
  await expect(lane('Morning 10')).toHaveAccessibleName(/Coming: 1/)
  await page.keyboard.press('ArrowRight')
  await expect(lane('Morning 10')).toHaveAccessibleName(/Nothing in this period/)
  await page.getByRole('link', { name: 'Week', exact: true }).click()
  await expect(lane('Morning 10')).toHaveAccessibleName(/Coming: 7/)

  await page.getByRole('link', { name: 'Next page' }).click()
  await expect(lane('Morning 35')).toHaveAccessibleName(/Coming: 7/)
  await page.getByLabel('Search schedules').fill('morning 2')
  await expect(page.getByText('10 of 10 schedules')).toBeVisible()
})
