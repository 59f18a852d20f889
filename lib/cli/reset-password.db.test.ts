import { expect, test } from 'vitest'
import { createTestStorage } from '@/test/database'
import { ADMIN, initStudio, runStudio } from '@/test/process'
import { startForTest } from '@/test/running'
import { tokenOf } from '@/test/visitor'

test('the commands on an account print links that the server then takes, and name an unknown address', async () => {
  const storage = await createTestStorage()
  await initStudio(storage)
  expect(await runStudio(storage, ['reset-password', 'nobody@example.com'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No account has the address nobody@example.com'),
  })

  const { stdout } = await runStudio(storage, ['reset-password', ADMIN.email.toUpperCase(), '--json'])
  expect((await runStudio(storage, ['sign-in-link', ADMIN.email])).stdout).toContain('/sign-in/link?token=')
  expect((await runStudio(storage, ['reset-second-factor', ADMIN.email])).stdout).toContain('no second factor')
  const { url } = await startForTest(storage)
  const page = await fetch(`${url}/reset?token=${tokenOf(JSON.parse(stdout).link)}`)
  expect(await page.text()).toContain(ADMIN.email)
})
