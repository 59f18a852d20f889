import { once } from 'node:events'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import type { Logger } from 'pino'
import { PACKAGE_ROOT } from '@/lib/server/root'

const WORKER_FILE = join(PACKAGE_ROOT, 'lib/db/embedded/worker.js')

export type Request = { kind: 'wire'; connection: number; bytes: Uint8Array } | { kind: 'reset' } | { kind: 'close' }

export interface Reply {
  connection: number
  bytes: Uint8Array
}

/** The thread that runs the embedded database. After a crash, the next caller starts a new one. */
export class DatabaseThread {
  private running?: Promise<Worker>
  private closed = false

  constructor(
    private readonly folder: string,
    private readonly log: Logger,
  ) {}

  async worker(): Promise<Worker> {
    if (this.closed) throw new Error('The embedded database is closed.')
    this.running ??= this.start()
    return this.running
  }

  async close(): Promise<void> {
    this.closed = true
    const worker = await this.running?.catch(() => undefined)
    if (!worker) return
    worker.postMessage({ kind: 'close' } satisfies Request)
    await new Promise((resolve) => worker.once('exit', resolve))
  }

  private async start(): Promise<Worker> {
    const worker = new Worker(WORKER_FILE, { workerData: { folder: this.folder }, execArgv: [] })
    worker.on('error', (err) => this.log.error({ err }, 'The embedded database stopped'))
    // Only once the thread is gone may another open the same files.
    const exited = new Promise<never>((_, reject) => {
      worker.once('exit', () => {
        this.running = undefined
        reject(new Error('The embedded database stopped while opening.'))
      })
    })
    await Promise.race([once(worker, 'message'), exited])
    return worker
  }
}
