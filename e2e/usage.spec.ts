import { text } from 'node:stream/consumers'
import { expect, expectAccessible } from './support'
import { choose, typeDate } from './support/controls'
import { rowOf } from './support/people'
import { runUntil, worker } from './support/runs'
import { test, visit } from './support/schedules'

test('spending is broken down, exported, estimated and shown in another currency', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await host(worker('spender'))
  const { id: missionId } = await api<'createMission'>('POST /api/missions', { name: 'Spending' })
  await api(`PATCH /api/missions/${missionId}`, { maxCostPerMonth: 0.5 })
  const priced = await addSchedule({ agent: 'spender', name: '=Priced', missionId, cron: '0 3 * * *', timezone: 'UTC' })
  await runUntil(api, priced, 'succeeded')
  await runUntil(
    api,
    await addSchedule({ agent: 'spender', name: 'Silent', missionId, input: { fail: 'No data' } }),
    'failed',
  )

  await visit(page, `/w/acme/missions/${missionId}`)
  await expect(page.getByRole('region', { name: 'Spending' })).toContainText('$0.48 is left')
  await page.getByRole('link', { name: 'See usage' }).click()
  await expect(page.getByRole('region', { name: 'Totals' })).toContainText(
    /Cost\$0\.02\+ 1 unpriced run.*Runs started2/,
  )
  await expect(rowOf(page, 'Silent')).toContainText('Unpriced')
  await expect(page.getByRole('figure', { name: 'Cost by day' }).locator('.recharts-bar-rectangle path')).toHaveCount(1)
  await expectAccessible(page)
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export CSV').click()])
  const [, ...rows] = (await text(await download.createReadStream())).trim().split('\r\n')
  expect(rows).toEqual([expect.stringMatching(/^'=Priced,1,900,0\.02,0,/), expect.stringMatching(/^Silent,1,900,,1,/)])
  await choose(page, 'Period', 'Last month')
  await expect(page.getByText('No run started in this period')).toBeVisible()
  await choose(page, 'Period', 'Custom')
  await typeDate(page, 'To', '2100-01-01')
  await expect(rowOf(page, '=Priced')).toContainText('$0.02')

  await visit(page, `/w/acme/schedules/${priced.id}/edit`)
  await expect(page.getByRole('group', { name: 'Cost of a month' })).toContainText(
    /About \$0\.60 for its 30 runs.*\$0\.48 is left.*more than the whole cap/,
  )

  try {
    await visit(page, '/w/acme/settings/workspace')
    await page.getByRole('button', { name: 'Change currency' }).click()
    await choose(page, 'Currency', 'EUR')
    await page.getByLabel('EUR for 1 US dollar').fill('2,5')
    await page.getByRole('button', { name: 'Save' }).click()
    await expect(page.getByText('1 USD = 2.5 EUR')).toBeVisible()
    await visit(page, `/w/acme/runs?missionId=${missionId}`)
    await expect(rowOf(page, '=Priced')).toContainText('€0.05')
    expect(await api(`GET /api/usage?missionId=${missionId}`)).toMatchObject({
      items: [{ name: 'Spending', cost: 0.02 }],
    })
  } finally {
    await api('PATCH /api/workspace', { currency: null })
  }
})
