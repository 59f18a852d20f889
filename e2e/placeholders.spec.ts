import type { AgentDefinition } from '@/lib/kit'
import { expect, expectAccessible } from './support'
import { test, visit } from './support/schedules'

const watcher: AgentDefinition = {
  slug: 'watcher',
  scheduledStart: true,
  form: {
    fields: [
      { id: 'day', label: 'Report day', type: 'date' },
      { id: 'note', label: 'Remark', type: 'text' },
    ],
  },
  run: async ({ input }) => ({ result: input.note === 'Seen: .' ? '**Three** tickets' : '**Four** tickets' }),
}

test('the editor inserts and previews placeholders, and the page leads with the result and compares two', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await host(watcher)
  const { id } = await addSchedule({ agent: 'watcher', name: 'Watcher', timezone: 'Asia/Tokyo' })
  await visit(page, `/w/acme/schedules/${id}/edit`)
  const insert = page.getByRole('button', { name: 'Insert a placeholder' })
  await insert.first().click()
  await page.getByRole('menuitem', { name: /The day before.*-12-31/ }).click()
  await expect(page.getByLabel('Report day')).toHaveValue('{{studio.yesterday}}')
  await expect(page.getByRole('figure', { name: 'At the next run (Asia/Tokyo)' })).toContainText(/\d{4}-12-31/)

  const remark = page.getByLabel('Remark')
  await remark.fill('{{studio.dat}}')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(remark).toHaveAccessibleDescription(/The nearest is {{studio.date}}/)
  await remark.fill('Seen:.')
  await remark.press('ArrowLeft')
  await remark.press('Space')
  await insert.last().click()
  await page.getByRole('menuitem', { name: 'The previous result' }).click()
  await expect(remark).toBeFocused()
  await expect(remark).toHaveValue('Seen: {{studio.previousResult}}.')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Save' }).click()

  await expect(page.getByRole('region', { name: 'Task' })).toContainText('{{studio.previousResult}}')
  const latest = page.getByRole('region', { name: 'Latest result' })
  for (const count of ['Three', 'Four']) {
    await api(`POST /api/schedules/${id}/trigger`, {})
    await expect(latest.getByRole('strong')).toHaveText(count)
  }
  await latest.getByRole('button', { name: 'Compare' }).click()
  await expect(page.getByRole('dialog').getByRole('deletion')).toHaveText('Three')
  await expect(page.getByRole('dialog').getByRole('insertion')).toHaveText('Four')
  await expectAccessible(page)
})
