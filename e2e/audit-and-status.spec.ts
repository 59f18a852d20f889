import { text } from 'node:stream/consumers'
import { expect, expectAccessible } from './support'
import { choose } from './support/controls'
import { rowOf } from './support/people'
import { runUntil, worker } from './support/runs'
import { test, visit } from './support/schedules'

test('the audit log lists changes and starts, with filters and an export', async ({ page, api, host, addSchedule }) => {
  await host(worker('audited'))
  const schedule = await addSchedule({ agent: 'audited', name: 'Audited digest' })
  await runUntil(api, schedule, 'succeeded')
  await visit(page, '/w/acme/audit')
  await api(`PATCH /api/schedules/${schedule.id}`, { timezone: 'Europe/Paris' })
  await expect(rowOf(page, 'Audited digest')).toHaveText([
    /Schedule edited.*Time zone UTC → Europe\/Paris/,
    /Run asked for/,
    /Schedule created/,
  ])
  await expectAccessible(page)

  await choose(page, 'Action', 'Schedule edited')
  await expect(rowOf(page, 'Audited digest')).toHaveCount(1)
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export CSV').click()])
  const csv = await text(await download.createReadStream())
  expect(csv).toContain(`schedule.edited,${schedule.id},Audited digest`)
  expect(csv).not.toContain('schedule.created')
})

test('the status page follows the heartbeat and the freeze', async ({ page, api }) => {
  await visit(page, '/w/acme/status')
  await expect(page.getByRole('main').getByRole('status')).toHaveText('Studio is running')
  const heartbeat = rowOf(page, 'Running').locator('time').last()
  await expect(heartbeat).not.toHaveText(await heartbeat.innerText())

  await api('POST /api/workspace/freeze', { note: 'Moving the database' })
  try {
    await expect(page.getByRole('region', { name: 'Freeze' })).toContainText('Moving the database')
    await expectAccessible(page)
  } finally {
    await api('POST /api/workspace/unfreeze', {})
  }
})
