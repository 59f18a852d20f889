import { range } from 'es-toolkit'
import type { AgentDefinition } from '@/lib/kit'
import { expect, expectAccessible } from './support'
import { typeDate } from './support/controls'
import { test, visit } from './support/schedules'

const LIST = '/w/acme/schedules'

function agent(slug: string, scheduledStart = true): AgentDefinition {
  return { slug, scheduledStart, run: async () => {} }
}

test.describe('in a new workspace', () => {
  test.use({ ownServer: {} })

  test('each way of being empty has its own message and next step', async ({ page, host, addSchedule }) => {
    await page.goto(LIST)
    await expect(page.getByRole('link', { name: 'Connect an agent' })).toBeVisible()
    await expectAccessible(page)

    const controller = await host(agent('writer', false))
    await page.reload()
    await expect(page.getByText('No agent accepts schedules')).toBeVisible()

    await controller.register([agent('writer')])
    await page.reload()
    await expect(page.getByRole('link', { name: 'Create the first schedule' })).toBeVisible()

    await addSchedule({ agent: 'writer', name: 'Digest' })
    await page.goto(`${LIST}?search=nothing`)
    await expect(page.getByText('No schedule matches')).toBeVisible()
    await page.getByRole('link', { name: 'Show all schedules' }).click()
    await page.getByRole('link', { name: 'Digest', exact: true }).click()
    await expect(page.getByText('The first is due on')).toBeVisible()
  })

  test('trouble comes first, and one action resumes what a withdrawal paused', async ({ page, host, addSchedule }) => {
    const controller = await host(agent('steady'), agent('fickle'))
    await addSchedule({ agent: 'steady', name: 'Weekly A', cron: '0 7 * * MON', timezone: 'Europe/Paris' })
    await addSchedule({ agent: 'fickle', name: 'Weekly B' })
    await addSchedule({ agent: 'fickle', name: 'Weekly C' })
    await controller.register([agent('steady'), agent('fickle', false)])

    await visit(page, LIST)
    await page.getByRole('searchbox').fill('weekly')
    await expect(page).toHaveURL(/search=weekly/)
    const rows = page.getByRole('row', { name: /Weekly/ })
    await expect(rows).toHaveText([
      /Weekly B.*Paused/,
      /Weekly C.*Paused/,
      /Weekly A.*Active.*At 07:00, only on Monday.*Europe\/Paris/,
    ])
    await expectAccessible(page)

    await expect(page.getByText('until the agent is back and you resume')).toBeVisible()
    const dialog = page.getByRole('dialog')
    await page.getByRole('button', { name: 'Resume them all…' }).click()
    await expect(dialog).toContainText('2 will be left as they are')
    await expect(dialog.getByRole('button', { name: 'Resume', exact: true })).toBeDisabled()
    await page.keyboard.press('Escape')

    await controller.register([agent('steady'), agent('fickle')])
    await visit(page, page.url())
    await expect(page.getByText('The agent is back. Nothing starts again until you resume.')).toBeVisible()
    await page.getByRole('button', { name: 'Resume them all…' }).click()
    await dialog.getByRole('button', { name: 'Resume 2 schedules' }).click()
    await expect(rows).toHaveText([/Weekly A.*Active/, /Weekly B.*Active/, /Weekly C.*Active/])
    await expect(page.getByRole('button', { name: 'Resume them all…' })).toBeHidden()
  })
})

test('a bulk pause says what it will do, and touches only what the filter shows', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await host(agent('sweeper'))
  const paused = await addSchedule({ agent: 'sweeper', name: 'Sweep 0' })
  await Promise.all(range(1, 53).map((number) => addSchedule({ agent: 'sweeper', name: `Sweep ${number}` })))
  const other = await addSchedule({ agent: 'sweeper', name: 'Polish' })
  await api(`POST /api/schedules/${paused.id}/pause`, {})

  await visit(page, `${LIST}?agent=sweeper&search=Sweep+`)
  await page.getByLabel('Select this page').check()
  await page.getByRole('button', { name: 'Select all 53' }).click()
  await page.getByLabel('Select Sweep 11').uncheck()
  await expect(page.getByText('52 selected')).toBeVisible()
  await page.getByRole('button', { name: 'Pause…' }).click()
  const dialog = page.getByRole('dialog')
  await expect(dialog).toContainText('51 schedules will be paused.')
  await expect(dialog).toContainText('1 is already paused.')
  await expectAccessible(page)
  const active = async () => (await api<'listSchedules'>('GET /api/schedules?agent=sweeper&state=active')).total
  expect(await active()).toBe(53)

  await dialog.getByLabel('Note').fill('Audit week')
  await dialog.getByRole('button', { name: 'Pause 51 schedules' }).click()
  await expect(page.getByRole('row', { name: /Sweep 10.*Audit week/ })).toBeVisible()
  await expect(page.getByRole('row', { name: /Sweep 11.*Active/ })).toBeVisible()
  expect(await active()).toBe(2)
  expect(await api(`GET /api/schedules/${other.id}`)).toMatchObject({ state: 'active' })

  await api(`POST /api/schedules/${other.id}/pause`, { until: '2099-06-01T00:00:00Z' })
  await visit(page, `${LIST}?agent=sweeper&search=Polish`)
  await page.getByLabel('Select all').check()
  await page.getByRole('button', { name: 'Pause…' }).click()
  await expect(dialog).toContainText('1 schedule will be paused.')
  await typeDate(dialog, 'Resume by itself on', '2099-01-01T09:00')
  await expect(dialog).toContainText('Its pause stays as it is.')
})
