import { expect, test } from 'vitest'
import { createTestStorage } from '@/lib/testing/database'
import { ADMIN, initStudio, runStudio } from '@/lib/testing/process'
import { startForTest } from '@/lib/testing/running'
import { tokenOf } from '@/lib/testing/visitor'

test('reset-password prints a link that the server then takes, and names an unknown address', async () => {
  const storage = await createTestStorage()
  await initStudio(storage)
  expect(await runStudio(storage, ['reset-password', 'nobody@example.com'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No account has the address nobody@example.com'),
  })

  const { stdout } = await runStudio(storage, ['reset-password', ADMIN.email.toUpperCase(), '--json'])
  const { url } = await startForTest(storage)
  const page = await fetch(`${url}/reset?token=${tokenOf(JSON.parse(stdout).link)}`)
  expect(await page.text()).toContain(ADMIN.email)
})
