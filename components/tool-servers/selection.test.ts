import { expect, test } from 'vitest'
import { tickedOn, withTicks } from './selection'

const server = (name: string, tools: string[]) => ({
  name,
  tools: tools.map((tool) => ({ name: tool, allowed: tool !== 'off' })),
})
const servers = [server('A', ['find', 'send', 'off']), server('B', ['find'])]

test.for([
  ['fixes an open list', { toolServers: ['A'] }, 'B', [], ['A', 'B'], ['A/find', 'A/send']],
  ['splits a bare name', { toolServers: ['A', 'B'], tools: ['find'] }, 'A', ['send'], ['A', 'B'], ['B/find', 'A/send']],
  [
    'takes a server’s tools with it',
    { toolServers: ['A', 'B'], tools: ['A/x', 'B/find'] },
    'A',
    null,
    ['B'],
    ['B/find'],
  ],
  ['keeps the file’s tools', { toolServers: [], tools: ['read_file'] }, 'B', ['find'], ['B'], ['read_file', 'B/find']],
])('a change %s', ([, before, changed, ticked, toolServers, tools]) => {
  expect(withTicks(before, servers, changed, ticked)).toEqual({ toolServers, tools })
})

test('a ticked tool that is gone stays in view', () => {
  expect(tickedOn(servers[0], { toolServers: ['A'], tools: ['A/gone', 'send', 'B/find'] })).toEqual(['send', 'gone'])
})
