import { expect, test } from 'vitest'
import { PROVIDER_KEY, serveProvider } from '@/test/provider'
import { createTestStudio } from '@/test/studio'

test('a key is never shown, and goes only to an address for which it was typed', async () => {
  const { ai } = await serveProvider('mistral', [{ text: 'OK' }])
  const other = await serveProvider('mistral', [{ text: 'OK' }])
  const t = await createTestStudio({ settings: { ai } })
  const prices = { small: { input: 0.1, output: 0.3 } }
  const terms = { name: 'Ours', kind: 'Mistral', baseUrl: `${ai.baseUrl}/`, prices }
  const { id, baseUrl } = await t.call(t.admin, 'createProvider', terms)
  const edit = (changes: object) => t.call(t.admin, 'updateProvider', { id, ...changes })
  const tryIt = (which = id) => t.call(t.admin, 'testProvider', { id: which, model: 'small' })

  // The default provider's key is not lent, even to its own address.
  expect(await tryIt()).toMatchObject({ ok: false, message: expect.stringContaining('HTTP 401') })
  expect(await tryIt('default')).toEqual({ ok: true, message: 'The model small answered.' })
  await edit({ apiKey: ` ${PROVIDER_KEY} ` })
  expect((await t.call(t.admin, 'listProviderModels', { id })).items).toEqual([
    { id: 'default-model' },
    { id: 'own-model' },
  ])

  for (const change of [{ baseUrl: other.ai.baseUrl }, { baseUrl: null }, { kind: 'openai' }]) {
    await expect(edit(change)).rejects.toMatchObject({ code: 'invalid_input', details: { field: 'apiKey' } })
  }
  await edit({ baseUrl: other.ai.baseUrl, apiKey: PROVIDER_KEY })
  expect([(await tryIt()).ok, other.requests.length]).toEqual([true, 1])

  // A second tab still shows the first address.
  await expect(edit({ baseUrl, apiKey: 'another', base: { baseUrl } })).rejects.toMatchObject({ code: 'conflict' })
  const renamed = await edit({ name: 'Theirs', baseUrl, base: { name: 'Ours', baseUrl } })
  expect(renamed).toMatchObject({ name: 'Theirs', baseUrl: other.ai.baseUrl, hasKey: true, prices })

  const list = await t.call(t.admin, 'listProviders', {})
  const audit = await t.call(t.admin, 'listAudit', {})
  expect(audit.items.filter(({ action }) => action.startsWith('provider.'))).toHaveLength(4)
  expect(JSON.stringify([list, audit, await t.studio.db.provider.findMany()])).not.toContain(PROVIDER_KEY)
  expect((await t.call(await t.addMember('member'), 'getProvider', { id })).baseUrl).toBeNull()
})

test('a provider that an agent uses keeps its name, and cannot be deleted', async () => {
  const t = await createTestStudio()
  const add = (name: string) => t.call(t.admin, 'createProvider', { name, kind: 'openai' })
  const [main, spare] = [await add('Main'), await add('Spare')]
  await expect(add(' main')).rejects.toMatchObject({ code: 'conflict' })
  const fallback = { provider: 'Spare', model: 'small' }
  await t.call(t.admin, 'createAgent', {
    name: 'digest',
    systemPrompt: 'Sum up.',
    provider: 'Main',
    model: 'large',
    fallback,
  })

  for (const { id } of [main, spare]) {
    await expect(t.call(t.admin, 'deleteProvider', { id })).rejects.toThrow('“digest” uses this provider')
    await expect(t.call(t.admin, 'updateProvider', { id, name: 'New' })).rejects.toThrow('cannot change')
  }
  await t.call(t.admin, 'updateAgent', { name: 'digest', fallback: null })
  await t.call(t.admin, 'deleteProvider', { id: spare.id })
  expect((await t.call(t.admin, 'listProviders', {})).items).toMatchObject([{ name: 'Main', agentCount: 1 }])
})
