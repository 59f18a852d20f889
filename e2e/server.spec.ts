import { expect, test } from './support'

test('one port serves the API and the dashboard, to the admin that `studio init` made', async ({ page, api }) => {
  expect(await api('GET /api/workspace')).toMatchObject({ slug: 'acme' })
  await page.goto('/')
  await expect(page).toHaveURL(/\/w\/acme/)
  await expect(page.getByRole('main')).toBeVisible()
})
