import type { Page } from '@playwright/test'
import { expect, expectAccessible } from './support'
import { choose } from './support/controls'
import { confirm, join } from './support/people'
import { runUntil, worker } from './support/runs'
import { test, visit } from './support/schedules'

/** The next change reaches Studio, and its answer does not come back. */
async function loseAnswer(page: Page, press: () => Promise<void>): Promise<void> {
  await page.route('**/w/acme/**', async (route) => {
    if (route.request().method() !== 'POST') return route.continue()
    await route.fetch()
    await route.abort()
  })
  await press()
  await expect(page.getByText('Studio did not answer').first()).toBeVisible()
  await page.unrouteAll()
}

test('a stale form keeps what others changed, and shows a true conflict', async ({ page, api, host, addSchedule }) => {
  const fields = [
    { id: 'topic', label: 'Topic', type: 'string' as const },
    {
      id: 'teams',
      label: 'Teams',
      type: 'multi_select' as const,
      options: [{ value: 'ops', label: 'Ops' }],
      default: ['ops'],
    },
  ]
  await host({ ...worker('shared'), form: { fields } })
  const dialog = page.getByRole('dialog')

  await visit(page, '/w/acme/agents/shared')
  await page.getByRole('region', { name: 'Limits and guards' }).getByRole('button', { name: 'Edit' }).click()
  await page.getByLabel('Runs at once').fill('7')
  await page.getByLabel('Tokens a day').fill('9000')
  await api('PATCH /api/agents/shared', {
    enabled: false,
    approval: { mode: 'all' },
    limits: { maxConcurrentTasks: 2 },
  })
  await confirm(page, 'Save')
  await expect(page.getByLabel('Runs at once')).toHaveAccessibleDescription(/Someone else changed this to: 2/)
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Save, keeping mine' }).click()
  await expect(dialog).toBeHidden()
  expect(await api('GET /api/agents/shared')).toMatchObject({
    enabled: false,
    approval: { mode: 'all' },
    ownLimits: { maxConcurrentTasks: 7, maxTokensPerDay: 9000 },
  })

  const { id } = await addSchedule({ agent: 'shared', name: 'Shared', input: { topic: 'Sales' } })
  await visit(page, `/w/acme/schedules/${id}/edit`)
  await page.getByLabel('Ops', { exact: true }).uncheck()
  await page.getByLabel('Name', { exact: true }).fill('Mine')
  await api(`PATCH /api/schedules/${id}`, { name: 'Theirs', overlap: 'wait', input: { topic: 'Costs' } })
  await page.getByRole('button', { name: /^Save/ }).click()
  await expect(page.getByLabel('Name', { exact: true })).toHaveValue('Mine')
  await page.getByRole('button', { name: 'Save, keeping theirs' }).click()
  await expect(page.getByRole('heading', { name: 'Theirs' })).toBeVisible()

  await page.getByRole('button', { name: 'Pause', exact: true }).click()
  await api(`POST /api/schedules/${id}/pause`, { note: 'Bad data' })
  await confirm(page, 'Pause')
  await expect(dialog).toContainText('They set no end. Note: “Bad data”')
  await dialog.getByRole('button', { name: 'Save, keeping theirs' }).click()
  await expect(dialog).toBeHidden()
  expect(await api(`GET /api/schedules/${id}`)).toMatchObject({
    overlap: 'wait',
    input: { topic: 'Costs', teams: [] },
    pause: { note: 'Bad data' },
  })
})

test('pressing again after a lost answer creates one thing, and Run again offers both inputs', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await visit(page, '/w/acme/missions')
  await page.getByRole('button', { name: 'New mission' }).first().click()
  await page.getByRole('dialog').getByLabel('Name').fill('Only once')
  await loseAnswer(page, () => confirm(page, 'Create the mission'))
  await confirm(page, 'Create the mission')
  await expect(page.getByRole('heading', { name: 'Only once' })).toBeVisible()
  expect((await api<'listMissions'>('GET /api/missions?search=Only once')).items).toHaveLength(1)

  await host(worker('retried'))
  const schedule = await addSchedule({ agent: 'retried', name: 'Retried', input: { fail: 'Typo' } })
  const failed = await runUntil(api, schedule, 'failed')
  await api(`PATCH /api/schedules/${schedule.id}`, { input: { topic: 'Mended' } })
  await visit(page, `/w/acme/runs/${failed}`)
  await page.getByRole('button', { name: 'Run again' }).click()
  await page.getByLabel('The input of this run').check()
  await expect(page.getByRole('dialog')).toContainText('Typo')
  await page.getByLabel('The schedule’s present input').check()
  await loseAnswer(page, () => confirm(page, 'Run again'))
  await confirm(page, 'Run again')
  await expect(page.getByRole('region', { name: 'Input', exact: true })).toContainText('Mended')
  expect((await api<'listRuns'>('GET /api/runs?agent=retried')).items).toHaveLength(2)
})

test('an admin starts a run in another’s mission, and is warned before an approval that starts nothing', async ({
  page,
  guestPage,
  api,
  host,
}) => {
  await host(worker('warned'))
  await api('PATCH /api/agents/warned', { approval: { mode: 'all' } })
  await join(api, guestPage, 'Sole Owner', 'member')
  const [owner] = (await api<'listMembers'>('GET /api/members?search=Sole Owner')).items
  const { id } = await api<'createMission'>('POST /api/missions', { name: 'Not mine' })
  await api(`PATCH /api/missions/${id}`, { ownerIds: [owner?.id] })

  await visit(page, '/w/acme/agents/warned/start')
  await choose(page, 'Mission', 'Not mine')
  // The agent's form is loaded again for each mission, and a start is refused until it has come.
  await expect(page.getByLabel('Input as JSON')).toBeVisible()
  await page.getByRole('button', { name: 'Run now' }).click()
  await page.getByRole('button', { name: 'Approve' }).click()
  await api('PATCH /api/agents/warned', { enabled: false })
  await expect(page.getByRole('dialog')).toContainText(/Agent disabled.*will end without starting/)
  await confirm(page, 'Approve')
  await expect(page.getByText('Approved, but the run did not start. An admin had disabled').first()).toBeVisible()
})
