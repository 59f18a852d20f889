import { expect, test } from 'vitest'
import { checkReferences } from './references'
import { agentSlugOf } from './slug'

const catalog = {
  providers: ['OpenAI'],
  toolServers: [
    { name: 'Tickets', tools: ['list', 'close'] },
    { name: 'unlisted', tools: null },
  ],
}

const gone = { provider: 'gone', model: 'm', toolServers: ['Tickets'], tools: ['dropped'] }

test.for([
  [{ provider: 'openai', model: 'm', toolServers: ['tickets'], tools: ['list'] }, undefined, []],
  [{ provider: 'Other', model: 'm' }, undefined, ['provider unknownProvider']],
  [{ provider: 'OpenAI' }, undefined, ['provider noModel']],
  [{ fallback: { provider: 'Other', model: 'm' } }, undefined, ['fallback.provider unknownProvider']],
  [{ toolServers: ['Tickets', 'mail'], tools: ['send'] }, undefined, ['toolServers.1 unknownServer']],
  [{ toolServers: ['Tickets'], tools: ['list', 'List'] }, undefined, ['tools.1 unknownTool']],
  [{ tools: ['list'] }, undefined, ['tools.0 unknownTool']],
  [{ toolServers: ['unlisted'], tools: ['any'] }, undefined, []],
  [{ mcpServers: { own: {} }, tools: ['any'] }, undefined, []],
  [gone, gone, []],
  [{ ...gone, toolServers: [] }, gone, ['tools.0 unknownTool']],
])('%j, over %j, has the problems %j', ([given, stored, expected]) => {
  const { problems } = checkReferences(given, catalog, stored)
  expect(problems.map(({ path, key }) => `${path.join('.')} ${key.split('.').at(-1)}`)).toEqual(expected)
})

test('names are stored as the workspace spells them, once each', () => {
  const given = {
    provider: 'openai',
    fallback: { provider: 'OPENAI', model: 'm' },
    toolServers: ['tickets', 'Tickets'],
  }
  expect(checkReferences(given, catalog).definition).toEqual({
    provider: 'OpenAI',
    fallback: { provider: 'OpenAI', model: 'm' },
    toolServers: ['Tickets'],
  })
})

test('a name gives a slug that studio.yaml could declare', () => {
  expect(['Digest_v1.2', 'Résumé des tickets !', '../up'].map(agentSlugOf)).toEqual([
    'digest_v1.2',
    'resume-des-tickets',
    'up',
  ])
  expect(agentSlugOf('日報')).toBe('ribao')
  expect(agentSlugOf('🚀')).toMatch(/^agent-[0-9a-f]{8}$/)
  expect(agentSlugOf('🚀')).not.toBe(agentSlugOf('📰'))
})
