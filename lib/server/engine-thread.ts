import { on, once } from 'node:events'
import { getPriority, setPriority } from 'node:os'
import { Worker } from 'node:worker_threads'
import { attempt } from 'es-toolkit'
import type { Database } from '@/lib/db/database'
import type { Engine } from '@/lib/engine/engine'
import { createLog } from '@/lib/settings/log'
import type { Settings } from '@/lib/settings/settings'
import type { NodeHealth } from '@/lib/workflows/health/status'

/** The build puts the thread's bundle beside this one's. */
const WORKER_FILE = new URL('engine-worker.js', import.meta.url)

/** How nice the main thread is, from 0 to 19. At 10, it gets a tenth of a core that the engine wants too. */
const MAIN_THREAD_NICENESS = 10

export type ToEngine = { kind: 'wake' } | { kind: 'stop'; drainMs?: number }
export type FromEngine = { kind: 'health'; health: NodeHealth } | { kind: 'wake-builtin-worker' }

/**
 * The engine in a thread of its own, where no page, file or model can hold up a start. It shares only the database with
 * the main thread, as another node would. If it dies, the process ends too, so that its supervisor starts both again.
 */
export function createEngineThread(settings: Settings, database: Database, wakeBuiltinWorker: () => void): Engine {
  let worker: Worker | undefined
  let health: NodeHealth = { heartbeatAt: null, lagMs: 0, stalled: [] }
  const tell = (message: ToEngine): void => worker?.postMessage(message)

  return {
    async start() {
      const broker = database.share?.()
      const started = new Worker(WORKER_FILE, { workerData: { settings, broker }, transferList: broker && [broker] })
      worker = started
      started.on('exit', () => {
        worker = undefined
      })
      started.on('message', (message: FromEngine) => {
        if (message.kind === 'health') health = message.health
        else wakeBuiltinWorker()
      })
      // The first report of its health says that the engine is armed.
      for await (const [message] of on(started, 'message')) if ((message as FromEngine).kind === 'health') break
      // Left unhandled, the error would reach Next's handler, which only logs it and keeps a server with no engine.
      started.on('error', (err) => {
        createLog(settings).fatal({ err }, 'The engine stopped. Unfinished work is taken up at the next start')
        process.exit(1)
      })
      yieldToOtherThreads()
    },
    async stop(drainMs) {
      tell({ kind: 'stop', drainMs })
      if (worker) await once(worker, 'exit')
    },
    wake: () => tell({ kind: 'wake' }),
    health: () => health,
  }
}

/**
 * When the cores are full, pages wait for a burst and not the other way round. Only Linux gives each thread a priority
 * of its own. A new thread inherits it, so this must come after the engine's and the database's have started. A
 * database thread that is reopened after a crash keeps the lower one until Studio restarts.
 */
function yieldToOtherThreads(): void {
  // A sandbox may forbid the call, and Studio works without it.
  if (process.platform === 'linux') attempt(() => setPriority(Math.max(getPriority(), MAIN_THREAD_NICENESS)))
}
