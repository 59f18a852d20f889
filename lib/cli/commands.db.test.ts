import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { operations } from '@/lib/api/registry'
import { type JobContext, settingsFor, startController } from '@/lib/kit'
import { createTestStorage } from '@/test/database'
import { initStudio, runStudio, spawnStudio } from '@/test/process'
import { createRest } from '@/test/rest'
import { startForTest } from '@/test/running'
import { ROUTES } from './api-client'

const FILE = `agents:
  - name: writer
    schedules:
      - { name: good, cron: '@yearly', input: { topic: Sales } }
      - { name: bad, cron: '@yearly' }
`

async function setUp() {
  const storage = await createTestStorage()
  const place = { ...storage, cwd: dirname(storage.dataDir) }
  const file = `${storage.dataDir}.yaml`
  writeFileSync(file, FILE)
  return { place, file }
}

test('the commands call the routes that the operations declare', () => {
  for (const [name, route] of Object.entries(ROUTES)) expect(operations[name as keyof typeof ROUTES].http).toBe(route)
})

test('start --config needs a workspace, and then follows the file at each start', async () => {
  const { place, file } = await setUp()
  const refused = await runStudio(place, ['start', '--port', '0', '--config', file])
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('studio init') })

  const { apiKey } = await initStudio(place)
  async function namesAfterStart() {
    const server = await startForTest(place, ['--config', file])
    const { stdout } = await runStudio(place, ['schedules', '--json', '--url', server.url, '--key', apiKey])
    expect(await server.stop()).toBe(0)
    return JSON.parse(stdout).items.map(({ name }: { name: string }) => name)
  }
  expect(await namesAfterStart()).toEqual(['bad', 'good'])
  writeFileSync(file, FILE.replace(/.*name: bad.*\n/, ''))
  expect(await namesAfterStart()).toEqual(['good'])
})

test('a file is applied, run, listed, exported and removed through a running Studio', async () => {
  const { place, file } = await setUp()
  const { workspace, apiKey, agentKey } = await initStudio(place)
  const server = await startForTest(place)
  const env = { STUDIO_URL: server.url, STUDIO_API_KEY: apiKey }
  const studio = (...args: string[]) => runStudio({ ...place, env }, args)
  const printed = (code: number, text: RegExp) => ({ code, stdout: expect.stringMatching(text) })
  const told = (code: number, text: RegExp) => ({ code, stderr: expect.stringMatching(text) })

  expect(await studio('apply', file, '--dry-run')).toMatchObject(
    printed(0, /\+ schedule writer\/good: paused until.*not applied/s),
  )
  expect(await studio('apply', file)).toMatchObject(printed(0, /Applied 4 changes to acme/))
  expect(await studio('schedules', '--state', 'Paused')).toMatchObject(
    printed(0, /writer +good +paused \(awaiting_agent\)/),
  )
  expect(await studio('trigger', 'writer', 'good')).toMatchObject({ code: 1, stdout: '' })

  async function run({ input }: JobContext) {
    if (!input.topic) throw new Error('No topic')
    return { result: `Report on ${input.topic}\u001b[2J` }
  }
  const controller = await startController({
    studio: settingsFor(server.url, workspace, agentKey),
    agents: [{ slug: 'writer', scheduledStart: true, run }],
  })
  onTestFinished(controller.close)
  expect(await studio('trigger', 'writer')).toMatchObject(told(1, /Several schedules.*bad.*good/s))
  expect(await studio('trigger', 'Writer', 'good', '--wait')).toMatchObject(
    printed(0, /succeeded.*Report on Sales\\u001b/s),
  )
  expect(await studio('trigger', 'writer', 'bad', '--wait', '--json')).toMatchObject(printed(3, /"state":"failed"/))
  expect(await studio('runs', '--agent', 'writer')).toMatchObject(
    printed(0, /bad +manual +failed.*\n.*good +manual +succeeded/),
  )

  const [result, [failed], explained, empty] = await Promise.all([
    studio('result', 'writer', 'Good'),
    studio('runs', '--state', 'failed', '--search', 'TOPIC', '--json').then(({ stdout }) => JSON.parse(stdout).items),
    studio('explain', 'writer', 'good', '--at', '2199-01-01 01:00+01:00'),
    studio('pause', ' ', 'good'),
  ])
  expect(result).toMatchObject({ ...told(0, /^Run .* succeeded/), stdout: 'Report on Sales\\u001b[2J\n' })
  expect(explained).toMatchObject(printed(0, /^writer\/good at Tue 2199-01-01 00:00 UTC: upcoming\n/))
  expect(empty).toMatchObject(told(1, /Give an agent’s name/))
  const [ofFailed, ofBad, paused] = await Promise.all([
    studio('result', failed.id),
    studio('result', failed.scheduleId),
    studio('pause', 'writer', 'good', '--note', 'Audit', '--until', '2199-01-01T00:00Z'),
  ])
  expect(ofFailed).toMatchObject({ ...told(3, /failed.*No topic/), stdout: '' })
  expect(ofBad).toMatchObject(told(1, /no result yet/))
  expect(paused).toMatchObject(printed(0, /^writer\/good is paused until Tue 2199-01-01 00:00 UTC.*Audit/s))
  expect(await studio('resume', 'writer', 'good')).toMatchObject(printed(0, /is active.*Next run: \w+ \d+-01-01/s))

  const rest = createRest(server.url, apiKey)
  await rest('PATCH /api/agents/writer', { approval: { mode: 'all' } })
  const { runId } = await rest('POST /api/agents/writer/execute', { input: { topic: 'Costs' } })
  expect(await studio('result', runId)).toMatchObject({ ...told(4, /pending_approval.*Add --wait/s), stdout: '' })
  const waiting = spawnStudio({ ...place, env }, ['result', runId, '--wait'])
  const waited = Promise.all([text(waiting.stdout), once(waiting, 'exit')])
  await once(waiting.stderr, 'data')
  await rest(`POST /api/runs/${runId}/approve`, {})
  expect(await waited).toEqual(['Report on Costs\\u001b[2J\n', [0, null]])

  writeFileSync(file, (await studio('export')).stdout)
  expect(await studio('apply', file)).toMatchObject(printed(0, /^No changes/))

  writeFileSync(file, 'agents: [{ name: a, systemPrompt: b, mcpServers: { c: { command: d } } }]')
  expect(await studio('apply', file)).toMatchObject(told(1, /\.yaml:1:52: error: .*studio start --config/))
  writeFileSync(file, 'agents: []')
  expect(await studio('apply', file)).toMatchObject({ ...told(2, /--yes/), ...printed(2, /- schedule writer\/good/) })
  expect(JSON.parse((await studio('apply', file, '--yes', '--json')).stdout)).toMatchObject({
    applied: true,
    removals: { length: 3 },
  })

  expect(await studio('runs', '--key', agentKey)).toMatchObject(told(1, /agent key/))
  await server.stop()
  expect(await studio('runs')).toMatchObject(told(1, /No answer from/))
})
