import { parseEnv } from 'node:util'
import { type ExampleAgents, startExampleAgents } from '@/examples/agents'
import { startStandIn } from '@/examples/stand-in-provider/server'
import { MINUTE } from '@/lib/base/time'
import { type ActionRequest, settingsFromEnv } from '@/lib/kit'
import { ADMIN, expect, expectAccessible, firstVisit as test } from './support'
import { choose } from './support/controls'
import { openTerminal, type ReadmeStep, readmeSteps, type Terminal } from './support/readme'
import { visit } from './support/schedules'

const KEY = 'sk-test-0123456789'
const PHRASE = 'Bonne journée'

let terminal: Terminal | undefined
let agents: ExampleAgents | undefined

test.afterEach(() => Promise.all([terminal?.close(), agents?.close()]))

test('a newcomer follows the README, then connects an agent, which withdraws and returns', async ({ page, studio }) => {
  test.slow()
  const starts: ActionRequest[] = []
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const field = (label: string) => page.getByLabel(label, { exact: true })
  const open = (name: string) => page.getByRole('navigation').getByRole('link', { name }).click()
  const succeeded = page.getByRole('row', { name: /Succeeded/ })
  const first = readmeSteps() as [ReadmeStep, ReadmeStep, ReadmeStep, ReadmeStep]
  const further = readmeSteps('docs/connecting-an-agent.md') as [ReadmeStep, ReadmeStep]
  const [setUp, describe, provide, save] = first
  const [connect, schedule] = further

  await test.step('README, step 1: set up Studio from the printed link', async () => {
    await visit(page, studio.setupLink as string)
    for (const value of ['Admin', ADMIN.email, ADMIN.password, 'Acme']) await field(setUp.next()).fill(value)
    await button(setUp.next()).click()
  })

  await test.step('README, steps 2 to 4: schedule an agent from one sentence', async () => {
    const model = await startStandIn({ kind: 'anthropic', apiKey: KEY, reply: () => ({ text: PHRASE }) })
    const dialog = page.getByRole('dialog')
    try {
      await page.getByRole('link', { name: describe.next(), exact: true }).click()
      await field(describe.next()).fill(describe.next())
      await button(describe.next()).click()

      await button(provide.next()).click()
      await choose(dialog, provide.next(), 'Anthropic')
      await field(provide.next()).fill(KEY)
      // The one thing that the README does not ask for: it keeps the calls on this machine.
      await field('Base URL').fill(model.baseUrl)
      await button(provide.next()).click()
      await expect(dialog).toBeHidden()
      await choose(page, provide.next(), 'stand-in')

      await button(save.next()).click()
      await expect(page.getByRole('region', { name: 'Try it' }).getByRole('status')).toHaveText('Succeeded')
      await expect(page.getByRole('region', { name: 'Result', exact: true })).toContainText(PHRASE)
      await button(save.next()).click()
      await expect(page.getByRole('region', { name: save.next() })).toContainText('08:00')
    } finally {
      await model.close()
    }
  })

  const settings =
    await test.step('Connecting, step 1: paste the lines into a shell, and start the agents', async () => {
      await open(connect.next())
      await button(connect.next()).first().click()
      await field(connect.next()).fill('Examples')
      await button(connect.next()).click()
      await expect(page.getByText('The new key is in the settings below')).toBeVisible()
      await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
      await page.getByRole('figure', { name: 'Agent settings' }).getByRole('button').click()
      const copied = await page.evaluate(() => navigator.clipboard.readText())
      terminal = openTerminal()
      terminal.enter(copied)
      terminal.enter(connect.next())
      await expect.poll(terminal.output, { timeout: MINUTE }).toMatch(/register/)
      expect(terminal.output()).toContain('are registered')
      await page.getByRole('dialog').getByRole('button', { name: connect.next(), exact: true }).click()
      await expect(page.getByRole('link', { name: 'Prime counter', exact: true })).toBeVisible()
      return copied
    })

  await test.step('Connecting, step 2: create a schedule, and see its first run succeed', async () => {
    await open(schedule.next())
    await page.getByRole('link', { name: schedule.next(), exact: true }).click()
    // The list has a filter with the same label as the editor's first field.
    await expect(page).toHaveURL(/schedules\/new/)
    await choose(page, schedule.next(), schedule.next())
    await button(schedule.next()).click()
    await field(schedule.next()).fill('Arithmetic')
    await button(schedule.next()).click()
    await expect(page.getByRole('combobox', { name: 'Mission' })).toHaveText('Arithmetic')
    await field(schedule.next()).fill('Count primes')
    await choose(page, schedule.next(), schedule.next())
    await choose(page, schedule.next(), schedule.next())
    await expect(page.getByRole('region', { name: 'Next runs' })).toContainText('Every minute')
    await button(schedule.next()).click()
    await expect(page.getByRole('heading', { name: 'Count primes' })).toBeVisible()
    await expect(page.getByRole('row', { name: schedule.next() })).toBeVisible({ timeout: 1.5 * MINUTE })
    await expect(page.getByRole('region', { name: 'What happened at…' })).toContainText('Succeeded')
    expect([...first, ...further].flatMap((step) => step.rest())).toEqual([])
  })

  await test.step('restart the agents in this process, where their calls can be counted', async () => {
    await terminal?.close()
    agents = await startExampleAgents({
      studio: settingsFromEnv(parseEnv(settings) as Record<string, string>),
      onCall: (request) => request.action === 'job.start' && starts.push(request),
    })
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
    await choose(page, 'Repeat', 'By a cron expression')
    await page.getByLabel('Cron expression').fill('@yearly')
    await page.getByLabel('Input as JSON').fill('{"below": 1000}')
    await button('Save the changes').click()
    await button('Resume').click()
    await expect(button('Pause')).toBeEnabled()
    expect(starts).toHaveLength(scheduled)
  })

  await test.step('Run now starts one job, even on a double click', async () => {
    await button('Run now').dblclick()
    await expect(succeeded).toHaveCount(scheduled + 2)
    await succeeded.first().getByRole('link').click()
    await expect(page.getByText('There are 168 primes below 1000.')).toBeVisible()
    expect(starts.slice(scheduled).map(({ input }) => input)).toEqual([{ below: 1000 }])
  })
})
