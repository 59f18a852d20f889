import { generateText } from 'ai'
import { expect, onTestFinished, test, vi } from 'vitest'
import type { AiSettings } from '@/lib/settings/settings'
import { openModel } from './provider'

/** The request that would be sent. Nothing leaves the process. */
async function requestFor(ai: AiSettings) {
  const fetch = vi.fn(async (_url: unknown, _init?: RequestInit) => new Response('', { status: 400 }))
  const call = generateText({ model: openModel(ai, fetch), prompt: 'Hello', maxOutputTokens: 50 })
  await expect(call).rejects.toMatchObject({ statusCode: 400 })
  const [url, init] = fetch.mock.calls[0] ?? []
  return { url, headers: init?.headers, body: JSON.parse(String(init?.body)) }
}

test('caps the output under the name that OpenAI itself wants', async () => {
  const { body } = await requestFor({ provider: 'openai-compatible', baseUrl: 'https://api.openai.com/v1', model: 'm' })
  expect(body.max_completion_tokens).toBe(50)
  expect(body).not.toHaveProperty('max_tokens')
})

test("takes neither address nor key from the SDK's own variables", async () => {
  vi.stubEnv('ANTHROPIC_BASE_URL', 'http://127.0.0.1/elsewhere').stubEnv('ANTHROPIC_API_KEY', 'of-another-program')
  onTestFinished(() => void vi.unstubAllEnvs())
  expect(await requestFor({ provider: 'anthropic', model: 'm' })).toMatchObject({
    url: 'https://api.anthropic.com/v1/messages',
    headers: { 'x-api-key': '' },
  })
})
