import type { Page } from '@playwright/test'
import { createRest } from '@/test/rest'
import { ADMIN, expect, expectAccessible, expectAccessibleInBothThemes } from './support'
import { choose, typeDate } from './support/controls'
import { accept, confirm, join, personNamed, rowOf, takeSecret } from './support/people'
import { test, visit } from './support/schedules'

async function chooseAction(page: Page, name: string, action: string): Promise<void> {
  await page.getByRole('button', { name: `Actions for ${name}` }).click()
  await page.getByRole('menuitem', { name: action }).click()
}

async function createMission(page: Page, name: string): Promise<void> {
  await visit(page, '/w/acme/missions')
  await page.getByRole('button', { name: 'New mission' }).first().click()
  await page.getByLabel('Name', { exact: true }).fill(name)
  await confirm(page, 'Create the mission')
  await expect(page.getByRole('heading', { name, level: 1 })).toBeVisible()
}

test('an admin invites, demotes and removes someone, whose mission is never ownerless', async ({ page, guestPage }) => {
  const person = personNamed('Leaver')
  await visit(page, '/w/acme/settings')
  await page.getByRole('button', { name: 'Invite someone' }).click()
  await page.getByLabel('Email', { exact: true }).fill(' Leaver@Example.com ')
  await expectAccessibleInBothThemes(page)
  await confirm(page, 'Create the link')
  const link = await takeSecret(page)
  await expect(page.getByRole('button', { name: 'Invite someone' })).toBeFocused()
  await expect(page.getByRole('region', { name: 'Open invitations' })).toContainText(person.email)
  await expectAccessibleInBothThemes(page)
  await accept(guestPage, link, person)
  await createMission(guestPage, 'Left behind')

  await visit(page, '/w/acme/settings/people')
  await chooseAction(page, 'Leaver', 'Change role')
  await page.getByRole('radio', { name: 'Viewer' }).check()
  await confirm(page, 'Change role')
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('Choose who takes over')
  await choose(page, 'Hand their missions to', ADMIN.email)
  await expectAccessibleInBothThemes(page)
  await confirm(page, 'Change role')
  await expect(rowOf(page, person.email)).toContainText('Viewer')
  await expect(page.getByRole('button', { name: 'Actions for Leaver' })).toBeFocused()

  await guestPage.reload()
  await expect(guestPage.getByRole('region', { name: 'Owners' }).getByRole('listitem')).toHaveText([/admin@example/])
  await expect(guestPage.getByRole('button', { name: 'Rename' })).toHaveCount(0)

  await chooseAction(page, 'Leaver', 'Remove')
  await confirm(page, 'Remove')
  await expect(page.getByRole('dialog')).toHaveCount(0)
  await expect(rowOf(page, person.email)).toHaveCount(0)
  await guestPage.reload()
  await expect(guestPage).toHaveURL(/\/sign-in/)
})

test('the Remove dialog shows what an admin would leave behind, however old the page', async ({
  page,
  guestPage,
  api,
}) => {
  const person = await join(api, guestPage, 'Departing', 'admin')
  await visit(guestPage, '/w/acme/settings/people')
  await guestPage.getByRole('button', { name: 'Invite someone' }).click()
  await guestPage.getByLabel('Email', { exact: true }).fill('orphaned@example.com')
  await confirm(guestPage, 'Create the link')
  await takeSecret(guestPage)

  await visit(page, '/w/acme/settings/people?search=departing')
  await chooseAction(page, 'Departing', 'Change role')
  const warning = page.getByRole('dialog').getByText('An open invitation, to orphaned@example.com')
  await expect(warning).toHaveCount(0)
  await page.getByRole('radio', { name: 'Member' }).check()
  await expect(warning).toBeVisible()
  await confirm(page, 'Cancel')

  await chooseAction(page, 'Departing', 'Remove')
  await expect(warning).toBeVisible()
  // No further reading gets through, so only the refusal can bring the field.
  await page.route('**/read/getMember?*', (route) => route.abort())
  await createMission(guestPage, 'Made meanwhile')
  await confirm(page, 'Remove')
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('Choose who takes over')
  await choose(page, 'Hand their missions to', ADMIN.email)
  await page.unroute('**/read/getMember?*')
  await expect(page.getByLabel('Hand their missions to')).toHaveAccessibleDescription(
    /takes over.*only owner of a mission/,
  )
  await expectAccessibleInBothThemes(page)
  await confirm(page, 'Remove')
  await expect(page.getByRole('dialog')).toHaveCount(0)
  await expect(rowOf(page, person.email)).toHaveCount(0)
  await expect(rowOf(page, 'orphaned@example.com')).toHaveCount(0)
})

test('a member renames a mission, shares it and hands it over', async ({ guestPage: page, api }) => {
  await join(api, page, 'Founder', 'member')
  await createMission(page, 'Suport')
  await page.getByRole('button', { name: 'Rename' }).click()
  await page.getByLabel('Name', { exact: true }).fill('Customer care')
  await confirm(page, 'Save')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Customer care')
  await expect(page.getByRole('button', { name: 'Remove Founder' })).toHaveAccessibleDescription(/needs an owner/)

  await page.getByRole('button', { name: 'Add', exact: true }).click()
  await confirm(page, 'Add')
  await expect(page.getByRole('dialog').getByRole('alert')).toHaveText('Choose an admin or a member.')
  await choose(page, 'New owner', ADMIN.email)
  await confirm(page, 'Add')
  await expect(page.getByRole('region', { name: 'Owners' }).getByRole('listitem')).toHaveCount(2)
  await expectAccessibleInBothThemes(page)

  await page.getByRole('button', { name: 'Hand over' }).click()
  await choose(page, 'New owner', ADMIN.email)
  await confirm(page, 'Hand over')
  await expect(page.getByText('No missions yet')).toBeVisible()
  await expectAccessibleInBothThemes(page)
  expect(await api('GET /api/missions?search=customer')).toMatchObject({
    items: [{ owners: [{ email: ADMIN.email }] }],
  })
})

test('an admin’s reset link sets a new password once, and brings back a former member', async ({
  page,
  guestPage,
  api,
}) => {
  const { email } = await join(api, guestPage, 'Forgetful', 'member')
  await guestPage.context().clearCookies()
  await visit(guestPage, '/reset')
  await expect(guestPage.getByText('Ask an admin of your workspace')).toBeVisible()
  await expectAccessible(guestPage)

  await visit(page, '/w/acme/settings/people?search=forgetful')
  await chooseAction(page, 'Forgetful', 'Create a password reset link')
  await confirm(page, 'Create the link')
  const link = await takeSecret(page)
  await visit(guestPage, link)
  await expectAccessibleInBothThemes(guestPage)
  await guestPage.getByLabel('New password').fill('a password to remember')
  await guestPage.getByRole('button', { name: 'Save and sign in' }).click()
  await expect(guestPage).toHaveURL(/\/w\/acme/)
  await guestPage.goto(link)
  await expect(guestPage.getByRole('heading', { name: 'This link cannot be used' })).toBeVisible()

  await chooseAction(page, 'Forgetful', 'Remove')
  await confirm(page, 'Remove')
  await expect(page.getByRole('dialog')).toHaveCount(0)
  await visit(guestPage, (await api<'createInvitation'>('POST /api/invitations', { email })).link)
  await expect(guestPage.getByText(/Forgot your password\? Ask .* for a reset link/)).toBeVisible()
  await visit(page, '/w/acme/settings/people')
  await page.getByRole('button', { name: `Reset password for ${email}` }).click()
  await confirm(page, 'Create the link')
  await visit(guestPage, await takeSecret(page))
  await expect(guestPage.getByText('also accepts your invitation to acme')).toBeVisible()
  await guestPage.getByLabel('New password').fill('a password to write down')
  await guestPage.getByRole('button', { name: 'Save and sign in' }).click()
  await expect(guestPage).toHaveURL(/\/w\/acme/)
})

test('a revoked invitation no longer lets anyone in', async ({ page, guestPage, api }) => {
  const { link } = await api<'createInvitation'>('POST /api/invitations', { email: 'unwanted@example.com' })
  await visit(page, '/w/acme/settings/people')
  await page.getByRole('button', { name: 'Revoke unwanted@example.com' }).click()
  await expect(rowOf(page, 'unwanted@example.com')).toHaveCount(0)
  await guestPage.goto(link)
  await expect(guestPage.getByText('Ask an admin for a new invitation')).toBeVisible()
  await expectAccessibleInBothThemes(guestPage)
})

test('a key is shown once, shows its last use, and stops working when revoked', async ({ page, studio }) => {
  await visit(page, '/w/acme/settings/keys')
  await page.getByRole('button', { name: 'New API key' }).click()
  await page.getByLabel('Name', { exact: true }).fill('Nightly script')
  await confirm(page, 'Create the key')
  await expect(page.getByText('Studio cannot show it again')).toBeVisible()
  await expectAccessibleInBothThemes(page)
  const key = await takeSecret(page)
  const row = rowOf(page, 'Nightly script')
  await expect(row).toContainText('Never')
  const script = createRest(studio.url, key)
  await script('GET /api/me')
  await expect(row).not.toContainText('Never')
  await visit(page, '/w/acme/settings/keys')
  expect(await page.content()).not.toContain(key)
  await expectAccessibleInBothThemes(page)

  await row.getByRole('button', { name: 'Revoke' }).click()
  await confirm(page, 'Revoke')
  await expect(page.getByRole('dialog')).toHaveCount(0)
  await expect(script('GET /api/me')).rejects.toThrow('401')
})

test.describe('on a server of its own', () => {
  test.use({ ownServer: {}, timezoneId: 'Europe/Paris' })

  test('the last admin stays, and a freeze holds in only one of their workspaces', async ({ page, api }) => {
    await visit(page, '/w/acme/settings/people')
    await page.getByRole('button', { name: 'Actions for' }).click()
    await expect(page.getByRole('menuitem', { name: 'Remove' })).toContainText('A workspace needs an admin')
    await page.keyboard.press('Escape')

    await page.getByRole('link', { name: 'Workspace', exact: true }).click()
    await page.getByRole('button', { name: 'Freeze the workspace' }).click()
    await page.getByLabel('Note').fill('Database upgrade')
    await typeDate(page, 'Until', '2001-07-01T18:00')
    await confirm(page, 'Freeze')
    await expect(page.getByRole('spinbutton', { name: 'year, Until' })).toHaveAttribute('aria-invalid', 'true')
    await typeDate(page, 'Until', '2099-07-01T18:00')
    await confirm(page, 'Freeze')
    const banner = page.getByText('This workspace is frozen.')
    await expect(banner).toBeVisible()
    const freeze = { note: 'Database upgrade', until: '2099-07-01T16:00:00.000Z', untilZone: 'Europe/Paris' }
    expect(await api('GET /api/workspace')).toMatchObject({ freeze })
    await expectAccessibleInBothThemes(page)

    await page.getByRole('button', { name: 'Switch workspace' }).click()
    await page.getByRole('menuitem', { name: 'New workspace' }).click()
    await page.getByLabel('Name', { exact: true }).fill('Équipe data')
    await expectAccessibleInBothThemes(page)
    await page.getByRole('button', { name: 'Create the workspace' }).click()
    await expect(page).toHaveURL('/w/equipe-data')
    await page.getByRole('button', { name: 'Switch workspace' }).click()
    await expect(banner).toHaveCount(0)
    await page.getByRole('menuitemradio', { name: 'acme' }).click()

    await page.getByRole('link', { name: 'See the freeze' }).click()
    await page.getByRole('button', { name: 'End the freeze' }).click()
    await confirm(page, 'End the freeze')
    await expect(banner).toHaveCount(0)
    await expect(page.getByRole('region', { name: 'Freeze' })).toBeFocused()

    // Of two workspaces, the device page offers the one that was open last, although the other is listed first.
    await visit(page, '/w/equipe-data')
    const login = await (await page.request.post('/api/v1/cli/device/', { data: {} })).json()
    await visit(page, login.verification_uri_complete)
    await expect(page.getByRole('combobox', { name: 'Workspace' })).toHaveText('Équipe data')
  })
})
