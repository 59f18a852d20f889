import { execFileSync, fork, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { MINUTE, SECOND } from '@/lib/base/time'
import { freePort } from '@/test/ports'
import { startPostgres } from '@/test/postgres'
import type { Contender } from './contender'

const FOLDER = join(import.meta.dirname, 'peers')

interface Store {
  setting: object
  stop(): Promise<void>
}

async function noStore(): Promise<Store> {
  return { setting: {}, stop: async () => {} }
}

async function postgres(): Promise<Store> {
  const server = await startPostgres({ fsync: true })
  return { setting: { databaseUrl: server.url }, stop: server.stop }
}

async function redis(appendfsync: 'always' | 'everysec'): Promise<Store> {
  const dir = await mkdtemp(join(tmpdir(), 'studio-bench-redis-'))
  const port = await freePort()
  // A worker's blocking wait ends only on one of Redis's ticks, of which there are 10 a second by default.
  const options = { dir, hz: 500, port, bind: '127.0.0.1', save: '', appendonly: 'yes', appendfsync }
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)])
  const server = spawn('redis-server', args, { stdio: 'ignore' })
  await once(server, 'spawn')
  return {
    setting: { redisPort: port },
    async stop() {
      server.kill('SIGKILL')
      await once(server, 'exit')
      await rm(dir, { recursive: true, force: true })
    },
  }
}

function peer(
  name: string,
  script: string,
  periodMs: number,
  open: () => Promise<Store>,
  durablePeer = true,
): Contender {
  return {
    name,
    durablePeer,
    periodMs,
    warmUpMs: 5 * SECOND,
    async start(load) {
      if (!existsSync(join(FOLDER, 'node_modules'))) execFileSync('npm', ['ci', '--loglevel=error'], { cwd: FOLDER })
      const store = await open()
      const setting = JSON.stringify({ ...load, ...store.setting, periodMs })
      const child = fork(join(FOLDER, script), [setting], { execArgv: [] })
      const exited = once(child, 'exit')
      async function stop(): Promise<void> {
        child.kill('SIGKILL')
        await exited
        await store.stop()
      }
      if (await Promise.race([once(child, 'message').then(() => true), exited.then(() => false)])) {
        return { pid: child.pid ?? 0, stop }
      }
      await stop()
      throw new Error(`${name} could not be set up.`)
    },
  }
}

export const PEERS: Contender[] = [
  peer('floor', 'floor.js', 5 * SECOND, noStore, false),
  // Its code and the stand-in's go cold between bursts, as they do for the others.
  peer('floor-minutely', 'floor.js', MINUTE, noStore, false),
  peer('bullmq', 'bullmq.js', MINUTE, () => redis('always')),
  peer('bullmq-everysec', 'bullmq.js', MINUTE, () => redis('everysec'), false),
  peer('graphile', 'graphile.js', MINUTE, postgres),
  peer('pg-boss', 'pg-boss.js', MINUTE, postgres),
]
