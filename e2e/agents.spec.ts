import { parseEnv } from 'node:util'
import { range } from 'es-toolkit'
import { type AgentDefinition, settingsFor, settingsFromEnv, startController } from '@/lib/kit'
import { expect, expectAccessibleInBothThemes } from './support'
import { choose } from './support/controls'
import { confirm, join, rowOf } from './support/people'
import { test, visit } from './support/schedules'

function agent(slug: string, more: Partial<AgentDefinition> = {}): AgentDefinition {
  return { slug, scheduledStart: true, run: async () => {}, ...more }
}

test.describe('in a new workspace', () => {
  test.use({ ownServer: {} })

  test('an agent registers with the pasted settings, and is found among a thousand', async ({ page, host }) => {
    await visit(page, '/w/acme/agents')
    await expect(page.getByText('No agents yet')).toBeVisible()
    await page.getByRole('button', { name: 'Connect an agent' }).first().click()
    await confirm(page, 'Create the key')
    await expect(page.getByRole('dialog').getByRole('alert')).toHaveText('“Key name” is required.')
    await page.getByLabel('Key name').fill('Production')
    await confirm(page, 'Create the key')
    await expect(page.getByText('it is shown only once')).toBeVisible()
    await expectAccessibleInBothThemes(page)
    const lines = await page.getByRole('dialog').locator('pre').innerText()
    await page.keyboard.press('Escape')

    const studio = settingsFromEnv(parseEnv(lines))
    const controller = await startController({ studio, agents: [agent('manual', { scheduledStart: false })] })
    await controller.close()
    await expect(rowOf(page, 'manual')).toContainText('does not declare scheduled_start')
    await expect(page.getByText('No agent accepts schedules yet')).toBeVisible()
    await expectAccessibleInBothThemes(page)

    await host(...range(1000, 2000).map((number) => agent(`fleet-${number}`)))
    await page.getByRole('link', { name: 'Next page' }).click()
    await expect(rowOf(page, 'fleet-1050')).toBeVisible()
    await page.getByRole('searchbox').fill(' FLEET-1999')
    await expect(page.getByRole('row')).toHaveText([/Agent/, /fleet-1999/])
    await choose(page, 'Scheduling', 'Not schedulable')
    await expect(page.getByText('No agent matches')).toBeVisible()
    await expect(page).toHaveURL(/search=FLEET-1999&schedulable=false/)
  })

  test('a built-in agent shows its prompt, and why it cannot start', async ({ page, api }) => {
    await api('POST /api/config', { yaml: 'agents: [{name: coach, systemPrompt: You coach <b>writers</b>.}]' })
    await visit(page, '/w/acme/agents/coach')
    await expect(page.getByRole('figure', { name: 'System prompt' })).toHaveText('You coach <b>writers</b>.')
    await expect(page.getByRole('button', { name: 'Run now' })).toHaveAccessibleDescription(/no AI provider/)
    await expectAccessibleInBothThemes(page)
  })
})

test.describe('for a reader in Tokyo', () => {
  test.use({ timezoneId: 'Asia/Tokyo' })

  test('an agent’s page follows its use, capability and reachability', async ({ page, api, host, addSchedule }) => {
    const metered = agent('metered', {
      billingCatalog: [{ sku: 'model', unit: 'token' }],
      run: async ({ reportUsage }) => void (await reportUsage({ sku: 'model', quantity: 50_000 })),
    })
    const controller = await host(metered)
    const schedule = await addSchedule({ agent: 'metered', name: 'Metered digest' })
    await visit(page, '/w/acme/agents/metered')
    const use = page.getByRole('region', { name: 'Today’s use' })
    await expect(use).toContainText('Not reported')
    await expect(use).toContainText('cannot be enforced')
    await expect(page.getByRole('region', { name: 'Schedules' })).toContainText('Metered digest')

    await api(`POST /api/schedules/${schedule.id}/trigger`)
    await expect(use).toContainText('50,000 of 200,000 tokens')
    await expect(use).toContainText('09:00')
    await expect(use.getByRole('row', { name: 'Metered digest' })).toContainText('25%')
    const details = page.getByRole('region', { name: 'Details' })
    await expect(details).toContainText('Reachable')
    await expectAccessibleInBothThemes(page)

    await controller.register([{ ...metered, scheduledStart: false }])
    await expect(page.getByText('This agent cannot be scheduled')).toBeVisible()
    const { capabilityChangedAt } = await api<'getAgent'>('GET /api/agents/metered')
    await expect(details.locator('time').first()).toHaveAttribute('datetime', capabilityChangedAt)
    await expect(page.getByRole('button', { name: 'New schedule' })).toHaveAccessibleDescription(/scheduled_start/)

    await controller.close()
    await api('POST /api/agents/metered/execute', { input: {}, missionId: schedule.missionId })
    await expect(details).toContainText('Unreachable')
    await expectAccessibleInBothThemes(page)
  })
})

test('an admin sets limits and guards, which a member can only read', async ({ page, guestPage, api, host }) => {
  await host(agent('guarded'))
  await visit(page, '/w/acme/agents/guarded')
  const guards = page.getByRole('region', { name: 'Limits and guards' })
  await expect(guards).toContainText('200,000 default')
  await guards.getByRole('button', { name: 'Edit' }).click()
  await page.getByLabel('Tokens a day').fill('1.5k')
  await page.getByLabel('Runs at once').fill('0')
  await page.getByLabel('Only these roles').check()
  await page.getByLabel('Every run needs approval').check()
  await choose(page, 'A request expires after', '4h')
  await confirm(page, 'Save')
  await expect(page.getByLabel('Tokens a day')).toBeFocused()
  await expect(page.getByLabel('Tokens a day')).toHaveAccessibleDescription(/Enter a whole number/)
  await page.getByLabel('Tokens a day').fill(' 150,000 ')
  await confirm(page, 'Save')
  await expect(page.getByLabel('Runs at once')).toHaveAccessibleDescription(/“Runs at once” must be at least 1/)
  await expectAccessibleInBothThemes(page)
  await page.getByLabel('Runs at once').clear()
  await confirm(page, 'Save')
  await expect(guards).toContainText('150,000')
  await expect(guards.getByRole('button', { name: 'Edit' })).toBeFocused()
  expect(await api('GET /api/agents/guarded')).toMatchObject({
    enabled: true,
    ownLimits: { maxTokensPerDay: 150_000, maxConcurrentTasks: null, maxActionsPerMinute: null },
    permissions: { trigger: ['admin'] },
    approval: { mode: 'all', expirySeconds: 4 * 3600 },
  })

  await join(api, guestPage, 'Guarded member', 'member')
  await visit(guestPage, '/w/acme/agents/guarded')
  await expect(guestPage.getByRole('region', { name: 'Limits and guards' })).toContainText('150,000')
  await expect(guestPage.getByRole('button', { name: 'Edit' })).toHaveCount(0)
})

test('a second key is refused visibly, until an admin hands the agent over', async ({ page, api, studio, host }) => {
  await host(agent('contested'), agent('uncontested'))
  const { key } = await api<'createKey'>('POST /api/keys', { kind: 'agent', name: 'Laptop' })
  const fromLaptop = () =>
    startController({ agents: [agent('contested')], studio: settingsFor(studio.url, 'acme', key) })
  await expect(fromLaptop()).rejects.toThrow('belongs to another key')

  await visit(page, '/w/acme/agents')
  await page.getByRole('link', { name: 'Show which' }).click()
  await expect(page.getByRole('row')).toHaveText([/Agent/, /contested.*Key refused/])
  await page.getByRole('link', { name: 'contested' }).click()
  await expect(page.getByText('The key “Laptop” was refused')).toBeVisible()
  await expectAccessibleInBothThemes(page)
  await page.getByRole('button', { name: 'Hand over' }).click()
  await confirm(page, 'Hand over')
  await expect(page.getByRole('region', { name: 'Details' })).toContainText('Laptop')
  await (await fromLaptop()).close()
  expect(await api('GET /api/agents?refused=true')).toMatchObject({ items: [] })
})
