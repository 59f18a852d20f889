import { test as playwright } from '@playwright/test'
import { administer, findPostgres, startPostgres } from '@/test/postgres'
import { initStudio, startStudioProcess } from '@/test/process'
import { expect, expectAccessibleInBothThemes, signIn } from './support'

// The usual fixtures fail a test whose page throws, and these pages are shown only when one does.
playwright('a page that fails says so accessibly, and comes back once the database does', async ({ browser }, info) => {
  playwright.skip(!findPostgres(), 'The embedded database cannot be broken from outside.')
  const database = await startPostgres()
  const place = { dataDir: info.outputPath('data'), databaseUrl: database.url, secret: 'e'.repeat(64) }
  await initStudio(place)
  const studio = await startStudioProcess(place)
  const context = await browser.newContext({ baseURL: studio.url })
  const page = await context.newPage()
  const apology = page.getByRole('heading', { name: 'This page could not be shown' })
  const renameTable = (from: string, to: string) => administer(database.url, `ALTER TABLE ${from} RENAME TO ${to}`)

  async function expectApologyUntil(mend: () => Promise<void>, { navigations }: { navigations: number }) {
    await page.goto('/w/acme/audit')
    await expect(apology).toBeVisible()
    await expect(page.getByRole('link', { name: 'Schedules' })).toHaveCount(navigations)
    await expectAccessibleInBothThemes(page)
    await mend()
    await page.getByRole('button', { name: 'Try again' }).click()
    await expect(page.getByRole('heading', { name: 'Audit log' })).toBeVisible()
  }

  try {
    await signIn(page)
    await renameTable('audit_entries', 'gone')
    await expectApologyUntil(() => renameTable('gone', 'audit_entries'), { navigations: 1 })
    await database.crash()
    await expectApologyUntil(database.recover, { navigations: 0 })
  } finally {
    await context.close()
    await studio.stop('SIGKILL')
    await database.stop()
  }
})
