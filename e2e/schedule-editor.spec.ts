import { tmpdir } from 'node:os'
import { hostReport } from '@/examples/agents/host-report'
import { expect, expectAccessible } from './support'
import { choose } from './support/controls'
import { test, visit } from './support/schedules'

const NEW = '/w/acme/schedules/new'
const SCHEDULE_PAGE = /\/schedules\/[\da-f-]{36}$/

test.use({ timezoneId: 'America/New_York' })

test('the last Friday at 18:00 in Paris, not on days off, needs no cron', async ({ page, api, host }) => {
  await host({ ...hostReport, slug: 'month-end', name: 'Month end' })
  const mission = await api<'createMission'>('POST /api/missions', { name: 'Accounts' })
  const timing = { cron: '0 18 * * 5L', timezone: 'Europe/Paris' }
  const { next } = await api<'previewCron'>(`GET /api/cron/preview?${new URLSearchParams(timing)}`)
  const dayOff = String(next[1]).slice(0, 10)
  await visit(page, `${NEW}?agent=month-end&mission=${mission.id}`)

  await page.getByLabel('Name', { exact: true }).fill('Closing')
  await choose(page, 'Repeat', 'Monthly, on a weekday')
  await choose(page, 'Which', 'Last')
  await choose(page, 'Weekday', 'Friday')
  await choose(page, 'Hour', '18')
  await choose(page, 'Time zone', 'Paris')
  await page.getByRole('button', { name: 'New calendar' }).click()
  await page.getByRole('dialog').getByLabel('Name').fill('Office closed')
  await page.getByLabel('Dates', { exact: true }).fill(dayOff)
  await page.getByRole('button', { name: 'Create the calendar' }).click()

  const preview = page.getByRole('region', { name: 'Next runs' })
  await expect(preview).toContainText('At 18:00, on the last Friday of the month')
  await expect(preview.getByRole('listitem')).toHaveCount(6)
  await expect(preview.getByRole('listitem').nth(1)).toHaveText(/18:00.*1[23]:00 E[SD]T for you.*Day off/)

  await page.getByRole('button', { name: 'Create the schedule' }).click()
  await expect(page.getByLabel('Title')).toBeFocused()
  await page.getByLabel('Title').fill('Figures for 2027-01-31')
  await expect(page.getByText('There is a fixed date in title')).toBeVisible()
  await page.getByLabel('Also check a disk').check()
  await choose(page, 'Folder on that disk', tmpdir())
  await page.getByLabel('Email addresses').fill('team@example.com')
  await page.getByLabel('Pause the schedule').check()
  await page.getByLabel('Wait for it to end').check()
  await page.getByText('Outages, timeout and spread').click()
  const spread = page.getByLabel('Start up to this much later', { exact: true })
  await spread.fill('90')
  await page.getByRole('button', { name: 'Create the schedule' }).click()
  await expect(spread).toHaveAccessibleDescription(/must be at most 60 minutes/)
  await spread.fill('')
  await expectAccessible(page)

  await page.getByRole('button', { name: 'Try it once' }).click()
  await expect(page.getByRole('status').filter({ hasText: 'Trial run' })).toContainText('Succeeded')
  const stored = async () => (await api<'listSchedules'>('GET /api/schedules?agent=month-end')).items
  expect(await stored()).toEqual([])

  await page.getByRole('button', { name: 'Create the schedule' }).click()
  await expect(page).toHaveURL(SCHEDULE_PAGE)
  await page.getByRole('button', { name: 'More actions' }).click()
  await page.getByRole('menuitem', { name: 'Duplicate' }).click()
  await expect(page.getByLabel('Title')).toHaveValue('Figures for 2027-01-31')
  await page.getByRole('button', { name: 'Create the schedule' }).click()
  await expect(page.getByRole('heading', { name: 'Copy of Closing' })).toBeVisible()

  const terms = {
    ...timing,
    deliver: { emails: ['team@example.com'] },
    overlap: 'wait',
    pauseAfterFailures: 3,
    calendarIds: [expect.any(String)],
    input: { title: 'Figures for 2027-01-31', check_disk: true, folder: 'temporary' },
  }
  expect(await stored()).toMatchObject([terms, terms])
})

test('the preview flags surprises, mistakes and a budget that would run out', async ({ page, host }) => {
  await host(
    { ...hostReport, slug: 'surprising', name: 'Surprising' },
    { slug: 'manual-only', name: 'Manual only', run: async () => {} },
  )
  await visit(page, NEW)
  await page.getByRole('combobox', { name: 'Agent' }).click()
  await expect(page.getByRole('option', { name: 'Surprising' })).toBeVisible()
  await expect(page.getByRole('option', { name: 'Manual only' })).toBeHidden()
  await page.keyboard.type('manual-only')
  await expect(page.getByRole('option', { name: 'Manual only' })).toContainText('does not declare scheduled_start')
  await page.keyboard.press('Escape')
  await choose(page, 'Agent', 'Surprising')

  const cron = page.getByLabel('Cron expression')
  const preview = page.getByRole('region', { name: 'Next runs' })
  await choose(page, 'Add a time', '17:00')
  await expect(preview).toContainText('At 09:00 and 17:00')
  await choose(page, 'Repeat', 'Monthly, on a date')
  await page.getByLabel('Only in some months').check()
  await expect(preview).toContainText('only in January, April, July, and October')
  await choose(page, 'Repeat', 'Every few minutes')
  await page.getByLabel('Only during some hours').check()
  await page.getByLabel('Only on some days').check()
  await expect(preview).toContainText('Every 15 minutes, between 09:00 and 17:59, Monday through Friday')
  await expect(cron).toBeHidden()
  await choose(page, 'Repeat', 'By a cron expression')
  await expect(cron).toHaveValue('*/15 9-17 * * MON-FRI')
  for (const [expression, warning] of [
    ['30 2 * * *', 'the clocks go forward and skip 02:30'],
    ['*/7 * * * *', 'The step of 7 is uneven'],
    ['0 9 1 * MON', 'matches either one'],
    ['*/15 * * * *', '96 runs a day'],
  ] as const) {
    await cron.fill(expression)
    await expect(preview).toContainText(warning)
  }
  await page.getByLabel('Tokens a run').fill('5,000')
  const budget = page.getByRole('region', { name: 'Daily budget' })
  await expect(budget).toContainText('480,000 of 200,000 tokens')
  await expect(budget).toContainText(/would run out at about 0[45]:45/)

  await cron.fill('9:30')
  await expect(cron).toHaveAccessibleDescription(/write 30 9 \* \* \*/)
  await expectAccessible(page)
})

test('changes outlive leaving the editor, and each agent has its own input', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await host(
    { ...hostReport, slug: 'with-form', name: 'With form' },
    { slug: 'formless', name: 'Formless', scheduledStart: true, run: async () => {} },
  )
  const { id } = await addSchedule({ agent: 'formless', name: 'Kept', input: { title: 'Old', depth: { of: 2 } } })
  const name = page.getByLabel('Name', { exact: true })
  const json = page.getByLabel('Input as JSON')
  await visit(page, `${NEW}?duplicate=${id}`)
  await json.fill('{"half')
  await choose(page, 'Agent', 'With form')
  await expect(page.getByLabel('Title')).toHaveValue('Old')
  await expect(page.getByText('depth')).toBeHidden()
  await page.getByRole('link', { name: 'Agents', exact: true }).click()
  await page.getByRole('link', { name: 'Go back to them' }).click()
  await choose(page, 'Agent', 'Formless')
  await expect(json).toHaveValue('{"half')
  await page.getByRole('button', { name: 'Discard them' }).click()
  await expect(json).toHaveValue(/depth/)

  const edit = `/w/acme/schedules/${id}/edit`
  await visit(page, edit)
  await name.fill('Renamed')
  await api(`PATCH /api/schedules/${id}`, { overlap: 'wait' })
  await page.reload()
  await expect(name).toHaveValue('Renamed')
  await expect(json).toBeVisible()
  await page.getByRole('button', { name: 'Save the changes' }).click()
  await expect(page).toHaveURL(SCHEDULE_PAGE)
  expect(await api(`GET /api/schedules/${id}`)).toMatchObject({ name: 'Renamed', overlap: 'wait' })
  await visit(page, edit)
  await expect(page.getByLabel('Wait for it to end')).toBeChecked()
  await expect(page.getByText('unsaved changes')).toBeHidden()
})

test("Run now uses the agent's form, and the last one seen while it is offline", async ({ page, api, host }) => {
  const controller = await host({ ...hostReport, slug: 'by-hand', scheduledStart: false })
  const mission = await api<'createMission'>('POST /api/missions', { name: 'Errands' })
  const start = `/w/acme/agents/by-hand/start?mission=${mission.id}`
  await visit(page, start)
  await page.getByLabel('Title').fill('By hand')
  await page.getByLabel('Seconds to watch the processor').fill('0')
  await page.getByRole('button', { name: 'Run now' }).click()
  await expect(page.getByLabel('Seconds to watch the processor')).toHaveAttribute('aria-invalid', 'true')
  await expectAccessible(page)
  await page.getByLabel('Seconds to watch the processor').fill('1')
  await page.getByRole('button', { name: 'Run now' }).click()
  await expect(page).toHaveURL(/\/runs\//)
  const run = await api<'getRun'>(`GET /api/runs/${page.url().split('/').at(-1)}`)
  expect(run).toMatchObject({ missionId: mission.id, input: { title: 'By hand', seconds: 1 } })

  await controller.close()
  await page.goto(start)
  const { notice } = await api<'getAgentForm'>('GET /api/agents/by-hand/form')
  await expect(page.getByText(notice as string)).toBeVisible()
  await expect(page.getByLabel('Title')).toBeVisible()
})

test('a calendar is read from an .ics file, corrected by hand, and deleted', async ({ page }) => {
  const ics =
    'BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:1\r\nDTSTART;VALUE=DATE:20901224\r\nDTEND;VALUE=DATE:20901227\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n'
  await visit(page, '/w/acme/calendars')
  await page.getByRole('button', { name: 'New calendar' }).click()
  await page.getByLabel('Name').fill('Winter break')
  await page.getByLabel('An .ics or CSV file').check()
  await page
    .getByLabel('Calendar file')
    .setInputFiles({ name: 'break.ics', mimeType: 'text/calendar', buffer: Buffer.from(ics) })
  await expect(page.getByText('3 days read, 3 ticked')).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Create the calendar' }).click()
  const row = page.getByRole('row', { name: /Winter break/ })
  await expect(row).toContainText('3 days')

  await row.getByRole('button', { name: 'Edit' }).click()
  const dates = page.getByLabel('Dates', { exact: true })
  await expect(dates).toHaveValue('2090-12-24..2090-12-26')
  await dates.fill('2090-12-24\n2090-02-30')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(dates).toHaveAccessibleDescription(/Line 2/)
  await dates.fill('2090-12-24')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(row).toContainText('1 day')
  await expectAccessible(page)

  await row.getByRole('button', { name: 'Delete' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
  await expect(page.getByText('Winter break')).toHaveCount(0)
})
