import { expect, test } from 'vitest'
import { requiredAfter, tickedOn, unsafeTools, withTicks } from './selection'

const server = (name: string, tools: string[]) => ({
  name,
  tools: tools.map((tool) => ({ name: tool, allowed: tool !== 'off', annotations: { readOnlyHint: tool === 'find' } })),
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

test.for([
  ['a new server', { toolServers: [] }, [], ['find', 'send'], ['A/send']],
  ['a tool that was let through', { toolServers: ['A'], tools: ['A/send'] }, [], ['send', 'find'], []],
  [
    'a read-only tool that was held',
    { toolServers: ['A'], tools: ['find'] },
    ['find'],
    ['find', 'send'],
    ['A/find', 'A/send'],
  ],
  ['an unticked tool', { toolServers: ['A'] }, ['send', 'of_file'], ['find'], ['of_file']],
  ['a removed server', { toolServers: ['A', 'B'] }, ['A/send', 'B/find'], null, ['B/find']],
])('approval follows the ticks of %s', ([, selection, required, ticked, after]) => {
  expect(requiredAfter(selection, required, servers, servers[0], ticked)).toEqual(after)
})

test('approval is preselected for the selected tools that are not read-only', () => {
  expect(unsafeTools({ toolServers: ['A', 'B'] }, servers)).toEqual(['A/send'])
})
