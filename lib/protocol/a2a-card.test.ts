import { expect, test } from 'vitest'
import { isSupervaizerCard, readCard } from './a2a-card'

const CARD_URL = 'https://agent.test/.well-known/agent-card.json'
const offer = (url, protocolBinding, protocolVersion) => ({ url, protocolBinding, protocolVersion })

test.each([
  [{ url: '/rpc', protocolVersion: '0.2.6' }, [offer('https://agent.test/rpc', 'JSONRPC', '0.3')]],
  [{ url: 'http://0.0.0.0:9000/' }, [offer('http://agent.test:9000/', 'JSONRPC', '0.3')]],
  [
    {
      url: 'agent.test:50051',
      preferredTransport: 'GRPC',
      additionalInterfaces: [{ url: '/v', transport: 'HTTP+JSON' }],
    },
    [offer('https://agent.test/v', 'HTTP+JSON', '0.3')],
  ],
  [
    {
      supportedInterfaces: [
        offer('/old', 'JSONRPC', '0.3'),
        7,
        offer('/next', 'JSONRPC', '2.0'),
        offer('/new', 'jsonrpc', '1.0'),
      ],
    },
    [offer('https://agent.test/new', 'JSONRPC', '1.0'), offer('https://agent.test/old', 'JSONRPC', '0.3')],
  ],
  [{ url: 'file:///card' }, []],
])('the interfaces of %j', (card, interfaces) => {
  expect(readCard({ name: 'Agent', skills: 'none', ...card }, CARD_URL).interfaces).toMatchObject(interfaces)
})

test.each([null, [], { name: 'Agent' }, { url: '/rpc' }])('%j is no card', (document) => {
  expect(readCard(document, CARD_URL)).toBeNull()
})

test.each([
  [{ supervaizer: { v2: {} } }, true],
  [{ api_endpoints: [{ name: 'Supervaize API - A2A protocol support' }] }, true],
  [{ schema_version: 'a2a_2023_v1', agents: [] }, true],
  [{ name: 'Supervaizer helper', url: '/rpc' }, false],
])('%j is from Supervaizer: %s', (document, expected) => {
  expect(isSupervaizerCard(document)).toBe(expected)
})
