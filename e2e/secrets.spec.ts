import type { AgentDefinition } from '@/lib/kit'
import { expect, expectAccessible } from './support'
import { test, visit } from './support/schedules'

const VALUE = 'sk-live-Qx7Lm2Pz9Rt4Vb8Nc'

const echo: AgentDefinition = {
  slug: 'key-echo',
  scheduledStart: true,
  form: { fields: [{ id: 'key', label: 'API key', type: 'string', validation: { pattern: '^sk-' } }] },
  run: async ({ input }) => ({ result: `${input.key === VALUE ? 'Accepted' : 'Refused'} the key ${input.key}` }),
}

test('a secret is added to a mission, inserted in the editor, sent, and shown on no page', async ({
  page,
  api,
  host,
  addSchedule,
}) => {
  await host(echo)
  const { id, missionId } = await addSchedule({ agent: 'key-echo', name: 'Keyed' })
  await visit(page, `/w/acme/missions/${missionId}`)
  await page.getByRole('button', { name: 'Add a secret' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Name').fill('crm_key')
  await dialog.getByLabel('Value').fill('short')
  await dialog.getByRole('button', { name: 'Save' }).click()
  await expect(dialog.getByLabel('Value')).toHaveAccessibleDescription(/A secret needs at least 8/)
  await dialog.getByLabel('Value').fill(VALUE)
  await dialog.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('region', { name: 'Secrets' })).toContainText('{{studio.secret.CRM_KEY}}')
  await expectAccessible(page)

  await visit(page, `/w/acme/schedules/${id}/edit`)
  await page.getByRole('button', { name: 'Insert a placeholder' }).click()
  await page.getByRole('menuitem', { name: 'The secret CRM_KEY' }).click()
  await expect(page.getByLabel('API key')).toHaveValue('{{studio.secret.CRM_KEY}}')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('region', { name: 'Task' })).toContainText('{{studio.secret.CRM_KEY}}')
  const sent = await api<'triggerSchedule'>(`POST /api/schedules/${id}/trigger`, {})
  await visit(page, `/w/acme/runs/${sent.runId}`)
  await expect(page.getByText('Accepted the key [redacted]')).toBeVisible()
  expect(await page.content()).not.toContain(VALUE)

  await visit(page, `/w/acme/missions/${missionId}`)
  expect(await page.content()).not.toContain(VALUE)
  await page.getByRole('button', { name: 'Delete CRM_KEY' }).click()
  await page.getByRole('button', { name: 'Delete', exact: true }).click()
  await expect(page.getByRole('region', { name: 'Secrets' })).toContainText('No secrets yet')
  const unsent = await api<'triggerSchedule'>(`POST /api/schedules/${id}/trigger`, {})
  await visit(page, `/w/acme/runs/${unsent.runId}`)
  await expect(page.getByText(/a secret that its mission does not have.*CRM_KEY/).first()).toBeVisible()
})
