import { text } from 'node:stream/consumers'
import { expect, expectAccessible } from './support'
import { choose, typeDate } from './support/controls'
import { confirm, join, rowOf } from './support/people'
import { runUntil, worker } from './support/runs'
import { test, visit } from './support/schedules'

const RUNS = '/w/acme/runs'

test('history is filtered in the address, totalled, charted and exported', async ({ page, api, host, addSchedule }) => {
  await host(worker('historian'))
  await runUntil(api, await addSchedule({ agent: 'historian', name: 'Good day' }), 'succeeded')
  await runUntil(api, await addSchedule({ agent: 'historian', name: '=1+1', input: { fail: 'No data' } }), 'failed')
  const totals = page.getByRole('region', { name: 'Totals' })

  await visit(page, RUNS)
  await page.getByRole('button', { name: 'Filters', exact: true }).click()
  await choose(page, 'Agent', 'historian')
  await expect(totals).toContainText(/Runs2.*Succeeded1.*Failed or timed out1.*Tokens1,800/)
  const chart = page.getByRole('figure', { name: 'Runs by outcome' })
  await expect(chart.locator('.recharts-bar-rectangle path')).toHaveCount(2)
  await expectAccessible(page)
  await chart.getByRole('button', { name: 'Table' }).click()
  await expect(chart.getByRole('columnheader')).toHaveText(['Time', 'Succeeded', 'Failed or timed out'])

  await choose(page, 'Reason', 'Agent reported a failure')
  await expect(page).toHaveURL(/agent=historian&reason=job_failed/)
  await expect(totals).toContainText('Runs1')
  await expect(rowOf(page, '=1+1')).toContainText('No data')
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export CSV').click()])
  const [, ...rows] = (await text(await download.createReadStream())).trim().split('\r\n')
  expect(rows).toEqual([expect.stringContaining(",'=1+1,")])

  await choose(page, 'Period', 'Last month')
  await expect(page).toHaveURL(/period=lastMonth$/)
  await expect(page.getByText('No run matches these filters')).toBeVisible()
  await choose(page, 'Period', 'All time')
  await expect(page).not.toHaveURL(/period=/)
  await choose(page, 'Period', 'Custom')
  await typeDate(page, 'To', '2020-02-30T12:00')
  await page.getByRole('searchbox').focus()
  await expect(page.getByText('February 2020 has only 29 days.')).toBeVisible()
  await typeDate(page, 'To', '2020-01-01T12:00')
  await expect(page).toHaveURL(/to=2020-01-01T12%3A00%3A59/)
  await expect(page.getByText('No run matches these filters')).toBeVisible()
  await visit(page, RUNS)
  await choose(page, 'Schedule', 'Good day')
  await expect(rowOf(page, '=1+1')).toBeHidden()
  await page.getByRole('searchbox').fill('tickets')
  await expect(rowOf(page, 'Good day').locator('mark')).toHaveText('tickets')
  await visit(page, `${RUNS}?from=yesterday`)
  await expect(page.getByText('This address holds a filter that cannot be used')).toBeVisible()
  await expectAccessible(page)
})

test('a tab that shows today is read again after midnight', async ({ page }) => {
  await page.clock.install()
  await visit(page, `${RUNS}?period=today`)
  const asked = page.waitForRequest((request) => 'rsc' in request.headers())
  await page.clock.fastForward('24:00:00')
  expect((await asked).url()).toContain(`${RUNS}?period=today`)
})

test('a live update keeps focus and scroll, and a run opens beside the list', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await host(worker('lively'))
  const schedule = await addSchedule({ agent: 'lively', name: 'Lively' })
  const runId = await runUntil(api, schedule, 'succeeded')
  for (let count = 0; count < 7; count++) await runUntil(api, schedule, 'succeeded')
  await page.setViewportSize({ width: 1280, height: 300 })
  await visit(page, `${RUNS}?scheduleId=${schedule.id}`)
  const oldest = page.locator(`a[href$="${runId}"]`)
  await oldest.focus()
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight))
  const before = await oldest.boundingBox()

  await runUntil(api, schedule, 'succeeded')
  await expect(rowOf(page, 'Lively')).toHaveCount(9)
  await expect(oldest).toBeFocused()
  expect((await oldest.boundingBox())?.y).toBeCloseTo(before?.y ?? Number.NaN, -1)

  const panel = page.getByRole('dialog', { name: 'Lively' })
  await page.setViewportSize({ width: 1280, height: 720 })
  await page.keyboard.press('Enter')
  await expect(panel.getByRole('region', { name: 'Result' })).toContainText('Three tickets')
  await expect(panel.getByRole('link', { name: 'Open the full page' })).toHaveAttribute('href', `${RUNS}/${runId}`)
  await expect(panel.getByRole('button', { name: 'Next run' })).toBeDisabled()
  await expectAccessible(page)
  const { items } = await api<'listRuns'>(`GET /api/runs?scheduleId=${schedule.id}`)
  await page.keyboard.press('k')
  await expect(page).toHaveURL(new RegExp(`run=${items.at(-2)?.id}`))
  await page.keyboard.press('Escape')
  await expect(page.locator(`a[href$="${items.at(-2)?.id}"]`)).toBeFocused()
  await page.goForward()
  await expect(panel).toBeVisible()
  await page.goBack()
  await expect(panel).toBeHidden()
  const [tab] = await Promise.all([page.context().waitForEvent('page'), oldest.click({ modifiers: ['ControlOrMeta'] })])
  await expect(tab).toHaveURL(new RegExp(`${RUNS}/${runId}$`))
  await expect(panel).toBeHidden()

  // With pages of two runs, the panel turns the list's page in both directions.
  await page.route('**/read/listRuns?*', (route) => {
    const url = new URL(route.request().url())
    url.searchParams.set('input', JSON.stringify({ ...JSON.parse(url.searchParams.get('input') ?? ''), limit: 2 }))
    return route.continue({ url: url.href })
  })
  await page.bringToFront()
  await expect(rowOf(page, 'Lively')).toHaveCount(2)
  const shownRow = page.locator('[data-run][aria-current]')
  await page.locator(`[data-run="${items[1]?.id}"]`).click()
  for (const [button, index] of [
    ['Next run', 2],
    ['Previous run', 1],
    ['Next run', 2],
  ] as const) {
    await panel.getByRole('button', { name: button }).click()
    await expect(shownRow).toHaveAttribute('data-run', items[index]?.id as string)
    await expect(shownRow).toBeInViewport()
  }

  // One Escape closes the panel, even under a toast.
  await page.route('**/change/rerun', (route) => route.abort())
  await panel.getByRole('button', { name: 'Run again' }).click()
  await expect(page.getByRole('button', { name: 'Dismiss' })).toBeVisible()
  await page.keyboard.press('Escape')
  await expect(panel).toBeHidden()
  await expect(page.locator(`[data-run="${items[2]?.id}"]`)).toBeFocused()
})

test("a run's page tells its story, runs it again and stops it", async ({ page, api, host, addSchedule }) => {
  await host(worker('teller'))
  const done = await runUntil(
    api,
    await addSchedule({ agent: 'teller', name: 'Told', input: { topic: 'Sales' } }),
    'succeeded',
  )
  const region = (name: string) => page.getByRole('region', { name, exact: true })
  await visit(page, `${RUNS}/${done}`)
  await expect(region('What happened').getByRole('listitem')).toHaveText([
    /Asked for by/,
    /Ready to start/,
    /Attempt 1/,
    /Succeeded/,
  ])
  await expect(region('Steps')).toContainText('Read the tickets')
  await expect(region('Result')).toContainText('Three tickets are <b>open</b>.')
  await expect(region('Input').getByRole('term')).toContainText(['topic'])
  await expect(region('Input').getByRole('definition')).toContainText(['Sales'])
  await expect(region('Details')).toContainText('Tokens900Cost$0.02')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Run again' }).click()
  await expect(page.getByRole('link', { name: 'An earlier run' })).toHaveAttribute('href', `${RUNS}/${done}`)

  const hung = await runUntil(
    api,
    await addSchedule({ agent: 'teller', name: 'Hung', input: { hang: true } }),
    'running',
  )
  await visit(page, `${RUNS}/${hung}`)
  await page.getByRole('button', { name: 'Stop' }).click()
  await confirm(page, 'Stop')
  await expect(region('What happened')).toContainText(/Stopped by.*Cancelled.* stopped it/)
})

test('the inbox approves and rejects with a note, and offers a viewer neither', async ({
  page,
  guestPage,
  api,
  host,
  addSchedule,
}) => {
  await host(worker('guarded'))
  await api('PATCH /api/agents/guarded', { approval: { mode: 'all' } })
  const ask = async (name: string) =>
    runUntil(api, await addSchedule({ agent: 'guarded', name, input: { amount: 125 } }), 'pending_approval')
  const [wanted, unwanted] = [await ask('Candidate payout'), await ask('Doubtful payout')]

  await join(api, guestPage, 'Inbox Viewer', 'viewer')
  await visit(guestPage, '/w/acme/approvals')
  await expect(rowOf(guestPage, 'Candidate payout')).toBeVisible()
  await expect(guestPage.getByRole('button', { name: /Approve|Reject/ })).toHaveCount(0)

  await visit(page, '/w/acme/approvals')
  await expectAccessible(page)
  await rowOf(page, 'Candidate payout').getByRole('button', { name: 'Approve' }).click()
  await expect(page.getByRole('dialog').getByRole('definition')).toContainText(['125'])
  await page.getByLabel('Note').fill('Checked with finance')
  await expectAccessible(page)
  await confirm(page, 'Approve')
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(rowOf(page, 'Candidate payout')).toHaveText([/Approved.*Checked with finance/])

  await rowOf(page, 'Doubtful payout').getByRole('button', { name: 'Reject' }).click()
  await page.getByLabel('Note').fill('Paid already')
  await confirm(page, 'Reject')
  await expect(page.getByRole('dialog')).toBeHidden()

  const story = page.getByRole('region', { name: 'What happened' })
  await visit(page, `${RUNS}/${wanted}`)
  await expect(story).toContainText(/Approved by.*Checked with finance.*Succeeded/)
  await visit(page, `${RUNS}/${unwanted}`)
  await expect(story).toContainText(/Rejected by.*Paid already.*Skipped/)
})

test("a case's details are shown as lists, and not as JSON", async ({ page, api, host, addSchedule }) => {
  const details = { teams: [{ name: 'Billing', open: 3 }], source: '**Zendesk**' }
  await host({ slug: 'counter', scheduledStart: true, run: async ({ setMetadata }) => setMetadata(details) })
  const id = await runUntil(api, await addSchedule({ agent: 'counter', name: 'Count' }), 'succeeded')

  await visit(page, `${RUNS}/${id}`)
  await page.getByText('Case details').click()
  await expect(page.getByRole('listitem').filter({ hasText: 'Billing' }).last()).toHaveText('nameBillingopen3')
  await expectAccessible(page)
})
