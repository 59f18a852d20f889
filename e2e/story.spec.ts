import { parseEnv } from 'node:util'
import { type ExampleAgents, startExampleAgents } from '@/examples/agents'
import { MINUTE } from '@/lib/core/time'
import { type ActionRequest, settingsFromEnv } from '@/lib/protocol/kit'
import { ADMIN, expect, expectAccessible, firstVisit as test } from './support'
import { choose, visit } from './support/schedules'

let agents: ExampleAgents | undefined

test.afterEach(() => agents?.close())

test('a newcomer schedules an agent, which runs, withdraws and returns', async ({ page, studio }) => {
  test.slow()
  const starts: ActionRequest[] = []
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const succeeded = page.getByRole('row', { name: /Succeeded/ })

  await test.step('set up Studio from the printed link', async () => {
    await visit(page, studio.setupLink as string)
    await page.getByLabel('Your name').fill('Admin')
    await page.getByLabel('Email').fill(ADMIN.email)
    await page.locator('input[name=password]').fill(ADMIN.password)
    await page.getByLabel('Workspace name').fill('Acme')
    await button('Create the workspace').click()
  })

  await test.step('register the example agents with the settings that the page gives', async () => {
    await page.getByRole('navigation').getByRole('link', { name: 'Schedules' }).click()
    await page.getByRole('link', { name: 'Connect an agent' }).click()
    await button('Connect an agent').first().click()
    await page.getByLabel('Key name').fill('Examples')
    await button('Make the key').click()
    await expect(page.getByText('The new key is in the settings below')).toBeVisible()
    const settings = await page.getByRole('figure', { name: 'Agent settings' }).innerText()
    agents = await startExampleAgents({
      studio: settingsFromEnv(parseEnv(settings) as Record<string, string>),
      onCall: (request) => request.action === 'job.start' && starts.push(request),
    })
    await button('Close').click()
    await expect(page.getByRole('link', { name: 'Prime counter', exact: true })).toBeVisible()
  })

  await test.step('create a schedule', async () => {
    await page.getByRole('navigation').getByRole('link', { name: 'Schedules' }).click()
    await page.getByRole('link', { name: 'Create the first schedule' }).click()
    await choose(page, 'Agent', 'Prime counter')
    await button('New mission').click()
    await page.getByLabel('Mission name').fill('Arithmetic')
    await button('Create the mission').click()
    await expect(page.getByRole('combobox', { name: 'Mission' })).toHaveText('Arithmetic')
    await page.getByLabel('Name', { exact: true }).fill('Count primes')
    await page.getByLabel('Cron expression').fill('* * * * *')
    await page.getByLabel('Input as JSON').fill('{"below": 100}')
    await expect(page.getByRole('region', { name: 'Next runs' })).toContainText('Every minute')
    await button('Create the schedule').click()
    await expect(page.getByRole('heading', { name: 'Count primes' })).toBeVisible()
  })

  await test.step('see it start at its slot, and succeed', async () => {
    await expect(succeeded.first()).toBeVisible({ timeout: 1.5 * MINUTE })
    expect(starts[0]?.input).toEqual({ below: 100 })
    await expect(page.getByRole('region', { name: 'What happened at…' })).toContainText('Succeeded')
  })

  await test.step('the agent withdraws, which pauses the schedule', async () => {
    await agents?.setSchedulable(false)
    await expect(button('Resume')).toBeDisabled()
    await expect(button('Resume')).toHaveAccessibleDescription(/./)
    await expect(button('Run now')).toBeDisabled()
    await expect(page.getByRole('link', { name: 'See the agent' }).first()).toBeVisible()
    await expectAccessible(page)
  })
  const scheduled = starts.length

  await test.step('the agent returns, and the schedule is still paused', async () => {
    await agents?.setSchedulable(true)
    await expect(button('Resume')).toBeEnabled()
    await expect(page.getByText('nothing runs until an owner resumes it')).toBeVisible()
    await expect(button('Run now')).toBeDisabled()
  })

  await test.step('make it yearly, so that no slot comes, and resume it', async () => {
    await page.getByRole('link', { name: 'Edit', exact: true }).click()
    await page.getByLabel('Cron expression').fill('@yearly')
    await page.getByLabel('Input as JSON').fill('{"below": 1000}')
    await button('Save the changes').click()
    await button('Resume').click()
    await expect(button('Pause')).toBeEnabled()
    expect(starts).toHaveLength(scheduled)
  })

  await test.step('Run now starts one job, even on a double click', async () => {
    await button('Run now').dblclick()
    await expect(succeeded).toHaveCount(scheduled + 1)
    await succeeded.first().getByRole('link').click()
    await expect(page.getByText('There are 168 primes below 1000.')).toBeVisible()
    expect(starts).toHaveLength(scheduled + 1)
  })
})
