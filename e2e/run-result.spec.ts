import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { expect, expectAccessible, test } from './support'

const event = (delta: object, finish_reason?: string): string =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`

test("a built-in run's page shows its result as it is written, its trace, or why it failed", async ({ page, api }) => {
  const provider = createServer()
  await once(provider.listen(0, '127.0.0.1'), 'listening')
  const baseUrl = `http://127.0.0.1:${(provider.address() as AddressInfo).port}/v1`
  await api('POST /api/providers', { name: 'Scribe', kind: 'openai-compatible', baseUrl })
  await api('POST /api/agents', { name: 'scribe', systemPrompt: 'You write.', provider: 'Scribe', model: 'quill' })
  const region = (name: string) => page.getByRole('region', { name, exact: true })

  async function openRun(): Promise<ServerResponse> {
    const asked = once(provider, 'request')
    const { runId } = await api<'executeAgent'>('POST /api/agents/scribe/execute', { input: { taskPrompt: 'Write.' } })
    const [, response] = await asked
    await page.goto(`/w/acme/runs/${runId}`)
    return response.writeHead(200, { 'content-type': 'text/event-stream' })
  }

  try {
    const [heading, table] = ['# Tickets\n\n', '| Team | Open |\n|---|---|\n| Billing | 3 |']
    const response = await openRun()
    response.write(event({ content: `[TASK_DONE]\n${heading}` }))
    await expect(region('Result').getByRole('heading', { name: 'Tickets' })).toBeVisible()
    await expect(region('Result')).toContainText('Being written')
    response.end(event({ content: table }, 'stop'))
    await expect(region('Result').getByRole('cell', { name: 'Billing' })).toBeVisible()
    await expect(region('Trace')).toContainText(/quill.*\d+ in, \d+ out/)
    await expect(region('Details')).toContainText(/quill · Scribe.*Prompt version1/)
    await expect(page.getByRole('main').getByRole('heading', { level: 2 }).first()).toHaveText('Result')
    await expectAccessible(page)

    const download = page.waitForEvent('download')
    await region('Result').getByRole('button', { name: 'Download' }).click()
    expect(await text(await (await download).createReadStream())).toBe(heading + table)

    const failing = await openRun()
    failing.end(event({ content: '[TASK_FAILED]\nThe export is empty.' }, 'stop'))
    await expect(region('Result')).toContainText(/Failed.*The export is empty/)
  } finally {
    provider.close().closeAllConnections()
  }
})
