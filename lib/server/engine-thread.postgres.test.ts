import { once } from 'node:events'
import { existsSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { getPriority } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createStudioClient } from '@/lib/kit/studio-client'
import { createTestStorage } from '@/test/database'
import { initStudio, runStudio } from '@/test/process'
import { quickAgent, registrationOf } from '@/test/remote'
import { createRest } from '@/test/rest'
import { startForTest } from '@/test/running'

const NODE_OPTIONS = `--import=${new URL('../../test/thread-faults.js', import.meta.url)}`

async function placeWith(fault: string) {
  const storage = await createTestStorage()
  return { ...storage, env: { NODE_OPTIONS, THREAD_FAULT: fault, BLOCKED_FILE: join(storage.dataDir, 'blocked') } }
}

test('a start is sent while the main thread is blocked, and on Linux that thread has the lower priority', async () => {
  const place = await placeWith('block-main')
  const { BLOCKED_FILE } = place.env
  const { workspace, apiKey, agentKey } = await initStudio(place)
  const studio = await startForTest(place)
  if (process.platform === 'linux') {
    expect(getPriority(studio.child.pid)).toBe(Math.max(getPriority(), 10))
    await expect.poll(studio.logs).toContain(`The engine's niceness is ${getPriority()}.`)
  }
  let callsWhileBlocked = 0
  // It never takes the job, so the engine keeps claiming and sending the start.
  const agent = createServer((request, response) => {
    if (request.method === 'POST' && existsSync(BLOCKED_FILE)) callsWhileBlocked++
    response.writeHead(429).end()
  })
  await once(agent.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => agent.close().closeAllConnections())
  const client = createStudioClient({ apiUrl: studio.url, workspace, apiKey: agentKey }, () => new Date())
  await client.register(registrationOf(`http://127.0.0.1:${agent.address().port}`, [quickAgent('writer')]))
  await createRest(studio.url, apiKey)('POST /api/agents/writer/execute', { input: {} })

  studio.child.kill('SIGUSR2')
  // The first may have been on its way already.
  await expect.poll(() => callsWhileBlocked).toBeGreaterThan(1)
  rmSync(BLOCKED_FILE)
  expect(await studio.stop()).toBe(0)
})

test('the process ends, and says why, when its engine cannot start or dies later', async () => {
  const outcome = await runStudio(await placeWith('fail-to-start'), ['start', '--port', '0'])
  expect(outcome).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('A bug at start-up') })

  const studio = await startForTest(await placeWith('throw'))
  // Once Next has loaded, or failed to, it handles every uncaught error of the process.
  await fetch(studio.url, { redirect: 'manual' })
  studio.child.kill('SIGUSR2')
  await expect.poll(() => studio.child.exitCode).toBe(1)
  await expect.poll(studio.logs).toMatch(/^{"level":"fatal".*A bug in the engine/m)
})
