import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { startStandIn } from '@/examples/stand-in-provider/server'
import { ADMIN, expect, expectAccessible } from './support'
import { rowOf } from './support/people'
import { test, visit } from './support/schedules'

const EMAIL = { to: 'everyone@example.com', subject: 'Tickets', text: 'Hello,\n\nThree tickets are <b>open</b>.' }

async function serveMail(sent: object[]) {
  const handler = createMcpHandler(() => {
    const tools = new McpServer({ name: 'mail', version: '1.0.0' })
    const inputSchema = z.object({ to: z.string().regex(/@/), subject: z.string(), text: z.string() })
    tools.registerTool('find_address', { annotations: { readOnlyHint: true } }, () => ({ content: [] }))
    tools.registerTool('send_email', { description: 'Sends an email', inputSchema }, (input) => {
      sent.push(input)
      return { content: [{ type: 'text', text: 'Sent' }] }
    })
    return tools
  })
  const server = createServer(getRequestListener((request) => handler.fetch(request), { overrideGlobalObjects: false }))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`
  return { url, close: () => server.close().closeAllConnections() }
}

test('a question and a tool call wait for a person, who settles them on a phone', async ({ page, guestPage, api }) => {
  test.slow()
  const sent: object[] = []
  const mail = await serveMail(sent)
  const model = await startStandIn({
    kind: 'anthropic',
    apiKey: 'sk-test',
    reply({ body }) {
      const answered = JSON.stringify(body).split('"tool_result"').length - 1
      if (answered === 0) return { calls: [['ask_person', { question: 'Which tone?', choices: ['Warm', 'Formal'] }]] }
      return answered === 1 ? { text: 'The digest is ready.', calls: [['send_email', EMAIL]] } : { text: 'It is sent.' }
    },
  })
  try {
    await api('POST /api/providers', { name: 'Post', kind: 'anthropic', apiKey: 'sk-test', baseUrl: model.baseUrl })
    const server = await api<'createToolServer'>('POST /api/tool-servers', { name: 'Outbox', url: mail.url })
    await api(`POST /api/tool-servers/${server.id}/refresh`, {})
    await api('POST /api/agents', { name: 'Mailer', systemPrompt: 'Write.', provider: 'Post', model: 'stand-in' })

    await visit(page, '/w/acme/agents/mailer/edit')
    await page.getByRole('checkbox', { name: 'Outbox' }).check()
    await expect(page.getByLabel('Ask before send_email')).toBeChecked()
    await expect(page.getByLabel('Ask before find_address')).not.toBeChecked()
    await page.getByLabel('It may ask a person a question').check()
    await page.getByRole('button', { name: 'Save the changes' }).click()
    await expect(page.getByRole('region', { name: 'Limits and guards' })).toContainText('Outbox/send_email')

    const input = { taskPrompt: 'Send the digest.' }
    const { runId } = await api<'executeAgent'>('POST /api/agents/mailer/execute', { input })
    await visit(page, `/w/acme/runs/${runId}`)
    await page.getByRole('region', { name: 'Which tone?' }).getByRole('button', { name: 'Warm' }).click()
    await expect(page.getByRole('region', { name: 'send_email' })).toContainText('The digest is ready.')
    await expectAccessible(page)
    await visit(page, '/w/acme/approvals')
    await expect(rowOf(page, 'send_email')).toContainText(`to: ${EMAIL.to}`)
    await expect(rowOf(page, 'Which tone?')).toContainText('Answered')

    await guestPage.setViewportSize({ width: 390, height: 844 })
    await visit(guestPage, `/w/acme/approvals/${runId}`)
    await guestPage.locator('input[name=email]').fill(ADMIN.email)
    await guestPage.locator('input[name=password]').fill(ADMIN.password)
    await guestPage.keyboard.press('Enter')
    const call = guestPage.getByRole('region', { name: 'send_email' })
    await expect(call.getByRole('figure', { name: 'Arguments' })).toContainText('Three tickets are <b>open</b>.')
    await expectAccessible(guestPage)
    await call.getByRole('button', { name: 'Change the arguments' }).click()
    await call.getByLabel('to', { exact: true }).fill('team')
    await call.getByRole('button', { name: 'Approve with changes' }).click()
    await expect(call.getByRole('alert')).toContainText('must match pattern')
    expect(sent).toEqual([])
    await call.getByLabel('to', { exact: true }).fill('team@example.com')
    await call.getByRole('button', { name: 'Approve with changes' }).click()

    await expect(guestPage.getByText('Succeeded')).toBeVisible()
    expect(sent).toEqual([{ ...EMAIL, to: 'team@example.com' }])
    await expect(rowOf(page, 'send_email')).toContainText('Approved')
  } finally {
    model.close()
    mail.close()
  }
})
