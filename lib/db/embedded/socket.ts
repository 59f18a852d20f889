import { Duplex } from 'node:stream'
import type { Worker } from 'node:worker_threads'
import type { DatabaseThread, Reply, Request } from './thread'

let connections = 0

/** What `pg` takes for a network socket, error codes included. It leads to the database's thread, so no port is opened. */
export class ThreadSocket extends Duplex {
  private readonly connection = ++connections
  private worker?: Worker

  constructor(private readonly thread: DatabaseThread) {
    super()
  }

  connect(): void {
    this.thread.worker().then(
      (worker) => this.attach(worker),
      (error: Error) => this.destroy(Object.assign(error, { code: 'ECONNREFUSED' })),
    )
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}

  override _read(): void {}

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    const bytes = new Uint8Array(Buffer.concat(writes.map(({ chunk }) => chunk)))
    this.send({ kind: 'wire', connection: this.connection, bytes })
    done()
  }

  override _final(done: () => void): void {
    done()
    this.destroy()
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.worker?.off('message', this.receive).off('exit', this.fail)
    done(error)
  }

  private attach(worker: Worker): void {
    if (this.destroyed) return
    this.worker = worker.on('message', this.receive).on('exit', this.fail)
    // Connections share one session, and the last may have left in mid-transaction.
    this.send({ kind: 'reset' })
    this.emit('connect')
  }

  private send(request: Request): void {
    this.worker?.postMessage(request)
  }

  private readonly receive = (reply: Reply): void => {
    if (reply.kind === 'wire' && reply.connection === this.connection) this.push(Buffer.from(reply.bytes.buffer))
  }

  private readonly fail = (): void => {
    this.destroy(Object.assign(new Error('The embedded database stopped.'), { code: 'ECONNRESET' }))
  }
}
