import type { APIRequestContext, Page, Request } from '@playwright/test'
import { ADMIN, expect, test } from './support'

const ELSEWHERE: Record<string, string>[] = [
  { origin: 'https://elsewhere.example' },
  { origin: 'null' },
  { 'sec-fetch-site': 'same-site' },
]

async function sendSignIn(page: Page): Promise<Request> {
  await page.goto('/sign-in')
  await page.locator('input[name=email]').fill(ADMIN.email)
  await page.locator('input[name=password]').fill(ADMIN.password)
  const sending = page.waitForRequest((sent) => sent.method() === 'POST')
  await page.locator('form button[type=submit]').first().click()
  return sending
}

/** The sign-in form's server action, as a request that can be sent again with other headers and passwords. */
async function recordSignIn(page: Page, request: APIRequestContext) {
  const sent = await sendSignIn(page)
  const action = { 'next-action': sent.headers()['next-action'] as string, 'content-type': 'text/plain' }
  return (headers: Record<string, string>, password = ADMIN.password) =>
    request.post(sent.url(), {
      headers: { ...action, ...headers },
      data: sent.postData()?.replace(ADMIN.password, password),
    })
}

test('a server action is refused when another site sends it', async ({ guestPage, request, studio }) => {
  const signIn = await recordSignIn(guestPage, request)
  for (const headers of ELSEWHERE) {
    const response = await signIn(headers)
    expect([response.status(), response.headers()['set-cookie']]).toEqual([403, undefined])
  }
  expect((await signIn({ origin: studio.url })).headers()['set-cookie']).toMatch(/HttpOnly; SameSite=lax/i)
})

test('a page from before an upgrade asks to be reloaded', async ({ guestPage }) => {
  await guestPage.route('**/sign-in', (route) => {
    const headers = route.request().headers()
    const older = headers['next-action'] && { 'next-action': `${headers['next-action'].slice(0, 2)}${'0'.repeat(40)}` }
    return route.continue({ headers: { ...headers, ...older } })
  })
  await sendSignIn(guestPage)
  await expect(guestPage.getByText('Studio has been updated since this page was opened')).toBeVisible()
})

test('the dashboard’s routes refuse a guest, another site, the wrong method and unreadable input', async ({
  page,
  request,
}) => {
  expect((await request.get('/w/acme/read/getMe')).status()).toBe(401)
  expect((await request.get('/w/acme/download/exportAudit')).status()).toBe(401)
  expect((await page.request.get('/w/acme/read/getMe')).status()).toBe(200)
  expect((await page.request.get('/w/acme/read/freezeWorkspace')).status()).toBe(405)
  expect((await page.request.get('/w/acme/read/constructor')).status()).toBe(404)
  expect((await page.request.get('/w/acme/read/listRuns?input={"state"')).status()).toBe(400)

  const change = '/w/acme/change/createMission'
  const data = { name: 'Never made' }
  expect((await request.post(change, { data })).status()).toBe(401)
  for (const headers of ELSEWHERE) expect((await page.request.post(change, { data, headers })).status()).toBe(403)
  expect((await page.request.get(change)).status()).toBe(405)
  expect((await page.request.post(change, { data: { name: 'x'.repeat(4 * 1024 * 1024) } })).status()).toBe(413)
  const list = await page.request.post(change, { data: ['Never made'], headers: { 'idempotency-key': 'a list' } })
  expect((await list.json()).error.field).toBeUndefined()
})

test.describe('behind a TLS proxy', () => {
  const origin = 'https://studio.example.com'
  test.use({
    ownServer: { STUDIO_URL: origin, STUDIO_TRUSTED_PROXIES: '127.0.0.1' },
    baseURL: ({ studio }, use) => use(studio.address),
  })

  test('the cookie is secure, and guesses count against the client that the proxy names', async ({
    guestPage,
    request,
  }) => {
    const signIn = await recordSignIn(guestPage, request)
    const from = (client: string) => ({ origin, 'x-forwarded-for': client })
    for (let guess = 0; guess < 10; guess++) await signIn(from('203.0.113.1'), 'a guess')
    expect(await (await signIn(from('203.0.113.1'))).text()).toContain('rate_limited')
    expect((await signIn(from('203.0.113.2'))).headers()['set-cookie']).toMatch(/^__Secure-.*; Secure/)
  })
})
