import { once } from 'node:events'
import { join } from 'node:path'
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads'
import type { Logger } from 'pino'
import { SECOND } from '@/lib/base/time'
import { PACKAGE_ROOT } from '@/lib/settings/root'

const WORKER_FILE = join(PACKAGE_ROOT, 'lib/db/embedded/worker.js')
/** After a failed opening, callers get the same failure for this long, instead of queueing for an attempt each. */
const REOPEN_PAUSE_MS = 2 * SECOND

type Request = { kind: 'connect'; port: MessagePort; first: boolean } | { kind: 'close' }

type Reply = { kind: 'ready' } | { kind: 'crashed'; cause: string }

interface Running {
  worker: Worker
  exited: Promise<undefined>
}

/** The thread that runs the embedded database. After a crash, the next caller starts a new one. */
export class DatabaseThread {
  private running?: Promise<Running>

  constructor(
    private readonly folder: string,
    private readonly log: Logger,
  ) {}

  /** The port closes when the thread ends. With `first`, its requests go to the front of the line. */
  async connect({ first }: { first: boolean }): Promise<MessagePort> {
    this.running ??= this.start()
    const { worker, exited } = await this.running
    const { port1: ours, port2: port } = new MessageChannel()
    worker.postMessage({ kind: 'connect', port, first } satisfies Request, [port])
    // A dying thread closes its ports before it is gone, so it may be asked for a connection that it will never accept.
    const accepted = await Promise.race([once(ours, 'message'), exited])
    return accepted ? ours : this.connect({ first })
  }

  async close(): Promise<void> {
    const running = await this.running?.catch(() => undefined)
    running?.worker.postMessage({ kind: 'close' } satisfies Request)
    await running?.exited
  }

  private start(): Promise<Running> {
    const worker = new Worker(WORKER_FILE, { workerData: { folder: this.folder }, execArgv: [] })
    const exited = new Promise<undefined>((resolve) => worker.once('exit', () => resolve(undefined)))
    let isOpen = false
    let cause = 'its thread was ended'
    const forget = (): void => {
      this.running = undefined
    }
    return new Promise((resolve, reject) => {
      worker.on('error', (error) => {
        cause = error.message
      })
      worker.on('message', (reply: Reply) => {
        if (reply.kind === 'crashed') cause = reply.cause
        if (reply.kind !== 'ready') return
        isOpen = true
        resolve({ worker, exited })
      })
      // Only once the thread is gone may another open the same files.
      worker.on('exit', (code) => {
        if (isOpen) {
          if (code !== 0) this.log.error({ cause }, 'The embedded database stopped, and will be reopened')
          forget()
        } else {
          reject(new Error(cause))
          setTimeout(forget, REOPEN_PAUSE_MS).unref()
        }
      })
    })
  }
}
