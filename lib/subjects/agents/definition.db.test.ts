import { expect, test } from 'vitest'
import { createTestStudio } from '@/test/studio'
import { sealDefinition } from './builtin-definition'

test('a built-in agent shows its prompt, and of its tool servers only the names', async () => {
  const t = await createTestStudio()
  const mcpServers = { tickets: { url: 'http://127.0.0.1:7100/mcp', headers: { authorization: 'a secret' } } }
  const definition = sealDefinition(t.studio.secrets, { systemPrompt: 'You sort tickets.', mcpServers })
  await t.addAgent('sorter', { kind: 'builtin', definition })
  await t.addAgent('remote')
  const viewer = await t.addMember('viewer')

  expect(await t.call(viewer, 'getAgentDefinition', { name: 'Sorter' })).toEqual({
    definition: {
      ...{ systemPrompt: 'You sort tickets.', promptVersion: null, provider: null, model: null, fallback: null },
      ...{ toolServers: ['tickets'], mcpServers: ['tickets'], tools: null },
      ...{ maxSteps: null, maxOutputTokens: null, reasoningEffort: null, askQuestions: null },
    },
  })
  expect(await t.call(viewer, 'getAgentDefinition', { name: 'remote' })).toEqual({ definition: null })
})
