import { expect, test } from 'vitest'
import { createAddressMatcher } from './same-server'

const HOSTS = { 'agent.test': ['10.0.0.5'], 'alias.test': ['10.0.0.5'] }

test.each([
  ['http://LOCALHOST.:8000/a2a', 'http://0.0.0.0:8000', true],
  ['http://2130706433:8000', 'http://[::1]:8000', true],
  ['http://[::ffff:10.0.0.5]:8000', 'http://agent.test:8000', true],
  ['http://alias.test:8000', 'http://agent.test:8000', true],
  ['http://agent.test/x/..//%41gents/a2a', 'https://agent.test/agents', true],
  ['https://10.0.0.5/a2a', 'https://agent.test', true],
  ['https://alias.test', 'https://agent.test', false],
  ['https://agent.test/agents-two', 'https://agent.test/agents', false],
  ['http://localhost:8001', 'http://localhost:8000', false],
  ['http://unknown.test:8000', 'http://agent.test:8000', false],
])('%s under %s: %s', async (address, base, expected) => {
  const isUnder = createAddressMatcher(async (host) => HOSTS[host] ?? Promise.reject(new Error('Not found')))
  expect(await isUnder(new URL(address), new URL(base))).toBe(expected)
})
