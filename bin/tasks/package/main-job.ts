import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { retry } from 'es-toolkit'
import { SECOND } from '@/lib/base/time'
import { MCP_PATH } from '@/lib/protocol/mcp'
import { initStudio, startStudioProcess } from '@/test/process'
import { createRest, type Rest } from '@/test/rest'
import type { Image } from './dockerfile'

/** With the Studio installed in a project: set up, start, register an agent from its kit, and see a slot succeed. */
export async function runMainJob(image: Image): Promise<void> {
  const { project, bin, dataDir } = image
  await mkdir(dataDir, { recursive: true })
  const place = { bin, cwd: dataDir, dataDir }
  const { workspace, apiKey, agentKey } = await initStudio(place)
  const studio = await startStudioProcess(place)
  try {
    await loadPage(studio.url)
    const kit = await importKit(project)
    const controller = await kit.startController({
      studio: kit.settingsFor(studio.url, workspace, agentKey),
      agents: [{ slug: 'greeter', scheduledStart: true, run: async () => ({ result: 'Hello' }) }],
    })
    await Promise.all([awaitScheduledRun(createRest(studio.url, apiKey)), listTools(studio.url, apiKey)]).finally(
      controller.close,
    )
    assert.equal(await checkHealth(image, studio.url), 0, 'The health check fails while Studio is well.')
    assert.equal(await studio.stop(), 0)
    assert.equal(await checkHealth(image, studio.url), 1, 'The health check passes once Studio has stopped.')
  } catch (error) {
    console.error(studio.logs())
    await studio.stop('SIGKILL')
    throw error
  }
}

/** Gives the exit code of the Dockerfile's health check. */
async function checkHealth({ healthCheck: [program, ...args] }: Image, origin: string): Promise<number> {
  const env = { ...process.env, PORT: new URL(origin).port }
  return (await once(spawn(program, args, { env, stdio: 'ignore' }), 'exit'))[0]
}

/** The MCP server is loaded on first use, so a start does not show that it was installed. */
async function listTools(origin: string, apiKey: string): Promise<void> {
  const response = await fetch(origin + MCP_PATH, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${apiKey}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
  })
  assert.match(await response.text(), /"list_schedules"/)
}

async function loadPage(origin: string): Promise<void> {
  const page = await fetch(`${origin}/sign-in`)
  assert.equal(page.status, 200)
  const assets = (await page.text()).match(/\/_next\/static\/[^"\\]+/g)
  assert.ok(assets, 'The page names no script or style.')
  for (const path of new Set(assets)) assert.equal((await fetch(origin + path)).status, 200, path)
}

async function importKit(project: string): Promise<typeof import('@/lib/kit')> {
  const file = join(project, 'kit.mjs')
  await writeFile(file, "export * from 'studio/kit'\n")
  return import(pathToFileURL(file).href)
}

async function awaitScheduledRun(api: Rest): Promise<void> {
  const mission = await api<'createMission'>('POST /api/missions', { name: 'Greetings' })
  const schedule = { missionId: mission.id, agent: 'greeter', name: 'Each minute', cron: '* * * * *', timezone: 'UTC' }
  await api('POST /api/schedules', { ...schedule, input: {} })
  const hasSucceeded = async (): Promise<void> => {
    const { items } = await api<'listRuns'>('GET /api/runs?state=succeeded')
    assert.equal(items[0]?.origin, 'schedule', 'No scheduled run succeeded.')
  }
  await retry(hasSucceeded, { retries: 150, delay: SECOND })
}
