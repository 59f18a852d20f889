import type { APIRequestContext } from '@playwright/test'
import { ADMIN, expect, expectAccessible, expectAccessibleInBothThemes, firstVisit, signIn, test } from './support'
import { join, personNamed } from './support/people'
import { visit } from './support/schedules'

firstVisit('the printed link creates the first admin, once', async ({ page, studio }) => {
  await page.goto('/')
  await expect(page.getByRole('heading', { name: 'Studio is not set up yet' })).toBeVisible()
  await expectAccessible(page)
  await visit(page, studio.setupLink as string)
  await page.getByLabel('Your name').fill('Admin')
  await page.getByLabel('Email').fill(ADMIN.email)
  await page.getByLabel('Password').fill('short')
  await page.getByLabel('Workspace name').fill('Acme Support')
  await page.keyboard.press('Enter')
  await expect(page.getByLabel('Password')).toHaveAccessibleDescription(/“Password” must have at least/)
  await expectAccessibleInBothThemes(page)
  await page.getByLabel('Password').fill(ADMIN.password)
  await page.keyboard.press('Enter')
  await expect(page).toHaveURL('/w/acme-support')
  await page.goto(studio.setupLink as string)
  await expect(page.getByRole('heading', { name: 'This link cannot be used' })).toBeVisible()
  await page.goto('/nowhere')
  await expect(page.getByRole('heading', { name: 'Page not found' })).toBeVisible()
  await expectAccessible(page)
})

test('signing in keeps what was typed, and returns to the page that was asked for', async ({ guestPage: page }) => {
  await visit(page, '/w/acme/agents?search=digest')
  await page.getByLabel('Email').fill('Admin@Example.com')
  await page.getByLabel('Password').fill('not the password')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('main').getByRole('alert')).toHaveText('The email address or the password is wrong.')
  await expectAccessibleInBothThemes(page)
  await page.getByLabel('Password').fill(ADMIN.password)
  await page.keyboard.press('Enter')
  await expect(page).toHaveURL('/w/acme/agents?search=digest')

  await page.getByRole('button', { name: 'Your menu' }).click()
  await page.getByRole('menuitem', { name: 'Sign out' }).click()
  await expect(page).toHaveURL(/\/sign-in/)
  expect((await page.request.get('/w/acme/read/getMe')).status()).toBe(401)

  await visit(page, '/sign-in/link?token=spent')
  await expect(page.getByRole('heading', { name: 'This link cannot be used' })).toBeVisible()
  await expectAccessible(page)
})

test('an invitation says who invites, and as what', async ({ guestPage: page, api }) => {
  const { email } = personNamed('Invited viewer')
  const { link } = await api<'createInvitation'>('POST /api/invitations', { email, role: 'viewer' })
  await visit(page, link)
  await expect(page.getByText('invited you as a viewer')).toBeVisible()
  await expect(page.getByLabel('Email')).toHaveValue(email)
  await expectAccessibleInBothThemes(page)
})

test('a person changes their name and password', async ({ guestPage: page, api }) => {
  const person = await join(api, page, 'Careful member', 'member')
  await visit(page, '/account')
  await page.getByLabel('Your name').fill('Renamed member')
  await page.getByRole('button', { name: 'Save the profile' }).click()
  await expect(page.getByText('Profile saved.', { exact: true })).toBeVisible()
  await page.getByLabel('Current password').fill('not the password')
  await page.getByLabel('New password').fill('a brand new password')
  await page.keyboard.press('Enter')
  await expect(page.getByLabel('Current password')).toHaveAccessibleDescription('This password is wrong.')
  await expectAccessibleInBothThemes(page)
  await page.getByLabel('Current password').fill(person.password)
  await page.keyboard.press('Enter')
  await expect(page.getByText('Password changed.', { exact: true })).toBeVisible()

  await page.getByRole('button', { name: 'Sign out' }).click()
  await expect(page).toHaveURL(/\/sign-in/)
  await signIn(page, { ...person, password: 'a brand new password' })
  await expect(page.getByRole('button', { name: 'Your menu' })).toContainText('Renamed member')

  await visit(page, '/w/acme/audit')
  await expect(page.getByRole('heading', { name: 'Your role cannot open this page' })).toBeVisible()
  await expectAccessible(page)
})

async function startDeviceLogin(request: APIRequestContext) {
  const started = await (await request.post('/api/v1/cli/device/', { data: {} })).json()
  const data = { device_code: started.device_code }
  return { ...started, poll: async () => (await request.post('/api/v1/cli/device/token/', { data })).json() }
}

test('a device gets a key when an admin approves its code, and none when denied', async ({ page, request }) => {
  const approved = await startDeviceLogin(request)
  await visit(page, approved.verification_uri)
  await page.getByLabel('Code').fill('BBBB-BBBB')
  await page.keyboard.press('Enter')
  await expect(page.getByLabel('Code')).toHaveAccessibleDescription(/This code is unknown/)
  await page.getByLabel('Code').fill(approved.user_code.toLowerCase())
  await page.keyboard.press('Enter')
  await expect(page.getByText(approved.user_code)).toBeVisible()
  await expectAccessibleInBothThemes(page)
  await page.getByRole('button', { name: 'Approve' }).click()
  await expect(page.getByRole('heading', { name: 'Device connected' })).toBeVisible()
  expect(await approved.poll()).toMatchObject({ api_key: expect.any(String), workspace_id: 'acme' })

  const denied = await startDeviceLogin(request)
  await visit(page, denied.verification_uri_complete)
  await page.getByRole('button', { name: 'Deny' }).click()
  await expect(page.getByRole('heading', { name: 'Request denied' })).toBeVisible()
  expect(await denied.poll()).toEqual({ error: 'access_denied' })
})

test('the language follows the account, and the theme the browser', async ({ guestPage: page, api }) => {
  const html = page.locator('html')
  await visit(page, '/sign-in')
  await page.getByRole('button', { name: 'Français' }).click()
  await expect(page.getByRole('heading', { name: 'Se connecter' })).toBeVisible()
  await page.getByRole('button', { name: 'English' }).click()
  await expect(html).toHaveAttribute('lang', 'en')

  const person = await join(api, page, 'French reader', 'viewer')
  await page.getByRole('button', { name: 'Your menu' }).click()
  await page.getByRole('menuitemradio', { name: 'Français' }).click()
  await expect(page.getByRole('link', { name: 'Paramètres' })).toBeVisible()
  await page.getByRole('button', { name: 'Votre menu' }).click()
  await page.getByRole('menuitemradio', { name: 'Sombre' }).click()
  await page.reload()
  await expect(html).toHaveCSS('color-scheme', 'dark')

  await page.context().clearCookies()
  await signIn(page, person)
  await expect(html).toHaveAttribute('lang', 'fr')
  await expect(html).toHaveAttribute('data-theme', 'system')
})

test('a phone reaches every section, and a mistyped address has a way on', async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 })
  await visit(page, '/w/acme/agents/nobody')
  await expect(page.getByRole('heading', { name: 'Page not found' })).toBeVisible()
  await expectAccessibleInBothThemes(page)
  for (const [name, heading] of Object.entries({ Agents: 'Agents', Missions: 'Missions', Settings: 'People' })) {
    await page.getByRole('button', { name: 'Menu', exact: true }).click()
    await page.getByRole('dialog').getByRole('link', { name }).click()
    await expect(page.getByRole('heading', { name: heading, level: 1 })).toBeVisible()
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360)
    await expectAccessibleInBothThemes(page)
  }
})

test('a page allows only the scripts that carry its own nonce', async ({ request }) => {
  const [first, second] = [await request.get('/sign-in'), await request.get('/sign-in')]
  const policy = first.headers()['content-security-policy']
  expect(policy).toMatch(/^default-src 'self'; script-src 'nonce-[^']+' 'strict-dynamic'; .*frame-ancestors 'none'/)
  expect(second.headers()['content-security-policy']).not.toBe(policy)
})
