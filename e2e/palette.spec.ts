import { expect, expectAccessibleInBothThemes } from './support'
import { confirm, join } from './support/people'
import { worker } from './support/runs'
import { test, visit } from './support/schedules'

test('the palette finds, acts on fresh results only, and offers what the role can use', async ({
  page,
  guestPage,
  api,
  host,
  addSchedule,
}) => {
  await host(worker('palette'))
  const first = await addSchedule({ agent: 'palette', name: 'Résumé (Œuvres)' })
  const second = await addSchedule({ agent: 'palette', name: 'Zebra count' })
  const search = page.getByRole('dialog', { name: 'Search' }).getByRole('combobox')
  const selected = page.getByRole('option', { selected: true })

  async function choose(typed: string, label: string): Promise<void> {
    await search.fill(typed)
    await expect(selected).toContainText(label)
    await page.keyboard.press('Enter')
  }

  await visit(page, '/w/acme/missions')
  await page.keyboard.press('Control+k')
  await choose('(OEUVRES resume', 'Résumé (Œuvres)')
  await expect(page).toHaveURL(`/w/acme/schedules/${first.id}`)

  await page.getByRole('button', { name: 'Search' }).click()
  await choose('pause a', 'Pause a schedule')
  await expect(selected).toHaveText('Back to all commands')
  await search.fill('oeuvres')
  await expect(page.getByRole('option')).toHaveText([/Œuvres/])
  await expectAccessibleInBothThemes(page)
  let answer = (): void => {}
  const answered = new Promise<void>((resolve) => {
    answer = resolve
  })
  await page.route('**/read/findByName?*', (route) => answered.then(() => route.continue()))
  await search.fill('zebra')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('option', { name: 'Œuvres' })).toBeDisabled()
  answer()
  await choose('zebra', 'Zebra count')
  await confirm(page, 'Pause')
  await expect(page.getByRole('button', { name: 'Search' })).toBeFocused()
  expect(await api(`GET /api/schedules/${second.id}`)).toMatchObject({ state: 'paused' })

  await join(api, guestPage, 'Palette viewer', 'viewer')
  await guestPage.getByRole('button', { name: 'Search' }).click()
  await expect(guestPage.getByRole('option', { name: 'Timeline' })).toBeVisible()
  await expect(guestPage.getByRole('option', { name: /a schedule|New agent|Freeze|Audit/ })).toHaveCount(0)
})
