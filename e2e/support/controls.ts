import { expect, type Locator, type Page } from '@playwright/test'

function pageOf(scope: Page | Locator): Page {
  return 'page' in scope ? scope.page() : scope
}

/** Opens a dropdown, searches it if it has a search box, and picks the first match. */
export async function choose(scope: Page | Locator, label: string, text: string): Promise<void> {
  const page = pageOf(scope)
  const list = page.getByRole('listbox')
  // A click that comes before the page's scripts opens nothing.
  await expect(async () => {
    if (!(await list.isVisible())) await scope.getByRole('combobox', { name: label, exact: true }).click()
    await expect(list).toBeVisible({ timeout: 1000 })
  }).toPass({ timeout: 20_000 })
  const search = page.getByRole('dialog').filter({ has: list }).getByRole('combobox')
  if (await search.isVisible()) await search.fill(text)
  const exact = list.getByRole('option', { name: text, exact: true })
  await ((await exact.count()) > 0 ? exact : list.getByRole('option', { name: text })).first().click()
}

/** Types `YYYY-MM-DD` or `YYYY-MM-DDTHH:mm` into a date field, part by part. Shorter text leaves it half typed. */
export async function typeDate(scope: Page | Locator, label: string, text: string): Promise<void> {
  const field = scope.getByRole('group', { name: label, exact: true })
  for (const [index, digits] of text.split(/[-T:]/).entries()) {
    const part = ['year', 'month', 'day', 'hour', 'minute'][index]
    await field.locator(`[data-part=${part}]`).pressSequentially(digits)
  }
}
