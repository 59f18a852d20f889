import type { Page } from '@playwright/test'
import { appCode } from '@/test/authenticator'
import { CLIENT, type IdentityProvider, startIdentityProvider } from '@/test/identity-provider'
import { ADMIN, expect, expectAccessibleInBothThemes, test } from './support'
import { confirm, join, takeSecret } from './support/people'
import { visit } from './support/schedules'

const withProvider = test.extend<{ provider: IdentityProvider }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  provider: async ({}, use) => {
    const provider = await startIdentityProvider({
      newcomer: { email: 'newcomer@example.com', email_verified: true, name: 'Newcomer' },
      invited: { email: 'invited@example.com', email_verified: true, name: 'Invited' },
      impostor: { email: ADMIN.email, email_verified: false },
    })
    await use(provider)
    await provider.close()
  },
  ownServer: ({ provider }, use) =>
    use({
      STUDIO_OIDC_ISSUER: provider.issuer,
      STUDIO_OIDC_CLIENT_ID: CLIENT.clientId,
      STUDIO_OIDC_CLIENT_SECRET: CLIENT.clientSecret,
      STUDIO_OIDC_NAME: 'Acme ID',
      STUDIO_OIDC_DOMAINS: 'example.com',
      STUDIO_OIDC_NEWCOMER_WORKSPACE: 'acme',
      STUDIO_OIDC_NEWCOMER_ROLE: 'viewer',
      STUDIO_OIDC_REQUIRED: 'true',
    }),
})

async function logInAtProvider(page: Page, login: string): Promise<void> {
  await page.getByRole('link', { name: /Acme ID/ }).click()
  await page.getByLabel('Login').fill(login)
  await page.keyboard.press('Enter')
}

withProvider(
  'single sign-on lets in a newcomer and an invited person',
  async ({ guestPage: page, studio, provider, api }) => {
    const alert = page.getByRole('main').getByRole('alert')
    await visit(page, '/w/acme/agents')
    await expect(page.getByLabel('Password')).toHaveCount(0)
    await page.getByRole('link', { name: 'Continue with Acme ID' }).click()
    await expect(alert).toContainText('did not answer')
    await expectAccessibleInBothThemes(page)

    provider.open(studio.url)
    await logInAtProvider(page, 'impostor')
    await expect(alert).toContainText('no verified email address')

    await page.context().clearCookies()
    await visit(page, '/w/acme/agents')
    await logInAtProvider(page, 'newcomer')
    await expect(page).toHaveURL('/w/acme/agents')

    const { link } = await api<'createInvitation'>('POST /api/invitations', { email: 'invited@example.com' })
    await visit(page, link)
    await expect(page.getByText('You are signed in as newcomer@example.com')).toBeVisible()
    await page.getByRole('button', { name: 'Sign out and switch account' }).click()
    await expect(page).toHaveURL(/sign-in/)
    await page.context().clearCookies({ name: /^_session/ })
    await page.getByRole('button', { name: 'Français' }).click()
    await expect(page.getByRole('link', { name: 'Continuer avec Acme ID' })).toBeVisible()
    await logInAtProvider(page, 'invited')
    await page.getByRole('button', { name: 'Accepter l’invitation' }).click()
    await expect(page).toHaveURL('/w/acme')

    const { items } = await api<'listMembers'>('GET /api/members')
    expect(items.map(({ name, role }) => `${name}: ${role}`)).toEqual(
      expect.arrayContaining(['Newcomer: viewer', 'Invited: member']),
    )
    expect(studio.logs()).not.toContain(CLIENT.clientSecret)
  },
)

test.describe(() => {
  test.use({ ownServer: {} })

  test('an admin sets up a second factor, requires it, and signs in with it', async ({ page, guestPage, api }) => {
    await join(api, guestPage, 'Member', 'member')
    await visit(page, '/account')
    await page.getByRole('button', { name: 'Set up a second factor' }).click()
    const dialog = page.getByRole('dialog')
    await dialog.getByLabel('Password').fill(ADMIN.password)
    await confirm(page, 'Continue')
    await expect(dialog.getByRole('img', { name: /QR code/ })).toBeVisible()
    await expectAccessibleInBothThemes(page)
    const key = await dialog.locator('pre').innerText()
    await dialog.getByRole('textbox', { name: 'Code' }).fill(appCode(key))
    await confirm(page, 'Turn on')
    await expect(dialog).toContainText('Each works once')
    expect((await takeSecret(page)).split('\n')).toHaveLength(10)
    await expect(page.getByText('10 recovery codes are left')).toBeVisible()

    await visit(page, '/w/acme/settings/people')
    await page.getByRole('switch', { name: 'Require a second factor' }).click()
    await expect(page.getByRole('switch')).toBeChecked()
    await guestPage.goto('/w/acme/runs')
    await expect(guestPage.getByText('Set up a second factor to open acme.')).toBeVisible()

    // The language is chosen first, and the password is sent before the page's scripts have loaded.
    await page.context().clearCookies()
    await visit(page, '/sign-in')
    await page.getByRole('button', { name: 'Français' }).click()
    await expect(page.getByLabel('Mot de passe')).toBeVisible()
    let loadScripts = (): void => {}
    const released = new Promise<void>((resolve) => {
      loadScripts = resolve
    })
    await page.route('**/_next/static/**/*.js', (route) => released.then(() => route.continue()))
    await page.goto('/w/acme/runs', { waitUntil: 'commit' })
    await page.locator('[name=email]').fill(ADMIN.email)
    await page.getByLabel('Mot de passe').fill(ADMIN.password)
    await page.keyboard.press('Enter')
    loadScripts()

    await page.getByLabel('Code').fill(appCode(key, 1))
    expect((await page.request.get('/w/acme/read/getMe')).status()).toBe(401)
    await page.keyboard.press('Enter')
    await expect(page).toHaveURL('/w/acme/runs')
    await expect(page.locator('html')).toHaveAttribute('lang', 'fr')
  })
})
