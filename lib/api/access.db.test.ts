import { Ajv2020 } from 'ajv/dist/2020'
import { expect, test } from 'vitest'
import type { Actor } from '@/lib/base/actor'
import { createRuntime } from '@/lib/server/dashboard'
import { type Door, dashboardDoor, restDoor } from '@/test/access/doors'
import { CALLERS, ENDPOINTS, type EndpointName, NAMES, TABLE } from '@/test/access/table'
import { createWorld, MISSION_MARK, WORKSPACE_MARK, type World } from '@/test/access/world'
import { unwordedIn } from '@/test/audit-words'
import { visitAs } from '@/test/visitor'
import type { ApiDocument } from './openapi'
import { type OperationName, operations } from './registry'
import { toRoute } from './routes'

type Check = (name: EndpointName, response: Response, text: string) => void

/** Calls every row as every caller. A refused call, and any call of the outsider's, must leave no change behind. */
async function callEverything(w: World, doorOf: (actor: Actor) => Promise<Door>, check?: Check) {
  const doors = await Promise.all(CALLERS.map((caller) => doorOf(w.people[caller])))
  const { workspaceId } = w.people.admin
  const changesBy = ({ userId }: Actor) => w.t.studio.db.auditEntry.count({ where: { workspaceId, authorId: userId } })
  const answered: Record<string, number[]> = {}
  for (const name of NAMES) {
    answered[name] = []
    for (const [index, caller] of CALLERS.entries()) {
      const input = await TABLE[name][1](w)
      const before = await changesBy(w.people[caller])
      const response = await (doors[index] as Door)(name, input)
      const text = await response.text()
      const label = `${name} as ${caller}`
      answered[name].push(response.status)
      check?.(name, response, text)
      if (!response.ok || caller === 'outsider') expect.soft(await changesBy(w.people[caller]), label).toBe(before)
      if (caller === 'outsider' && response.ok) expect.soft(text, label).not.toContain(WORKSPACE_MARK)
      if (caller === 'outsider' || caller === 'member') expect.soft(text, label).not.toContain(MISSION_MARK)
    }
  }
  return answered
}

function expectedStatuses(shown = (status: number) => status) {
  return Object.fromEntries(NAMES.map((name) => [name, TABLE[name][0].map(shown)]))
}

function checkAgainst({ paths, components }: ApiDocument): Check {
  // Each format comes with a pattern that checks it.
  const ajv = new Ajv2020({ validateFormats: false, strict: false })
  return (name, response, text) => {
    const { method, path } = toRoute(ENDPOINTS[name].http)
    const { responses = {} } = paths[path]?.[method.toLowerCase() as 'get'] ?? {}
    const type = response.headers.get('content-type') as string
    const schema = response.ok ? responses[response.status]?.content[type]?.schema : components.schemas.Error
    expect.soft(schema, `${name} documents ${response.status} ${type}`).toBeDefined()
    ajv.validate(schema ?? {}, type === 'application/json' ? JSON.parse(text) : text)
    expect.soft(ajv.errors, `${name} answers as documented`).toBeNull()
  }
}

test('every operation and download has a row in test/access/table.ts', () => {
  expect(NAMES.toSorted()).toEqual(Object.keys(ENDPOINTS).toSorted())
})

test('over REST, each role gets its answer, which is as the OpenAPI document says, and audited in words', async () => {
  const w = await createWorld()
  const document = await (await fetch(`${w.t.origin}/api/openapi.json`)).json()
  const doorOf = async (actor: Actor) => restDoor(w.t, (await w.t.call(actor, 'createKey', { name: 'Test' })).key)
  expect(await callEverything(w, doorOf, checkAgainst(document))).toEqual(expectedStatuses())
  const entries = await w.t.studio.db.auditEntry.findMany()
  expect(unwordedIn(entries.map(({ details }) => details))).toEqual([])
})

test('through the dashboard, each role gets the same answer', async () => {
  const w = await createWorld()
  const doorOf = async (actor: Actor) =>
    dashboardDoor(w.t, (await visitAs(w.t.studio, actor)).headers, actor.workspaceSlug)
  expect(await callEverything(w, doorOf)).toEqual(
    expectedStatuses((status) => (Math.floor(status / 100) === 2 ? 200 : status)),
  )
})

test('nothing is open to a guest, an agent key, or another workspace’s admin who names this one', async () => {
  const w = await createWorld()
  const { t, people } = w
  const slug = people.admin.workspaceSlug
  const strangers: [string, Door, number][] = [
    ['no key', restDoor(t, ''), 401],
    ['an agent key', restDoor(t, t.agentKey), 401],
    ['no cookie', dashboardDoor(t, new Headers({ authorization: `Bearer ${t.apiKey}` }), slug), 401],
    ['an outsider', dashboardDoor(t, (await visitAs(t.studio, people.outsider)).headers, slug), 404],
  ]
  for (const name of NAMES) {
    const input = await TABLE[name][1](w)
    for (const [who, door, status] of strangers) {
      expect.soft((await door(name, input)).status, `${name} with ${who}`).toBe(status)
    }
  }
})

test('the dashboard’s read route, which a link can reach, refuses every change', async () => {
  const { t } = await createWorld()
  const { headers } = await visitAs(t.studio, t.admin)
  for (const [name, { http }] of Object.entries(operations)) {
    if (toRoute(http).method === 'GET') continue
    const result = await createRuntime(t.studio).read(headers, t.admin.workspaceSlug, 'en', name as OperationName, {})
    expect.soft(result, name).toMatchObject({ status: 405 })
  }
})
