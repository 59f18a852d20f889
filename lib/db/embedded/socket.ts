import { Duplex } from 'node:stream'
import type { MessagePort } from 'node:worker_threads'
import pg from 'pg'
import type { Logger } from 'pino'
import { survivingErrors } from '../connections'

/** Opens a channel to the database's thread, which carries PostgreSQL's wire protocol. */
export type Connect = () => Promise<MessagePort>

export function createEmbeddedPool(connect: Connect, max: number, log: Logger): pg.Pool {
  const account = { user: 'postgres', database: 'postgres', ssl: false }
  return survivingErrors(
    new pg.Pool({ stream: () => new ThreadSocket(connect), max, idleTimeoutMillis: 0, ...account }),
    log,
  )
}

/** A message port that looks to `pg` like a network socket, error codes included. No network port is opened. */
class ThreadSocket extends Duplex {
  private port?: MessagePort

  constructor(private readonly openPort: Connect) {
    super()
  }

  connect(): void {
    this.openPort().then(
      (port) => this.attach(port),
      (error: Error) => this.destroy(Object.assign(error, { code: 'ECONNREFUSED' })),
    )
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}

  override _read(): void {}

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    const bytes = new Uint8Array(Buffer.concat(writes.map(({ chunk }) => chunk)))
    this.port?.postMessage(bytes, [bytes.buffer])
    done()
  }

  override _final(done: () => void): void {
    done()
    this.destroy()
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.port?.close()
    done(error)
  }

  private attach(port: MessagePort): void {
    if (this.destroyed) {
      port.close()
      return
    }
    this.port = port
    port.on('message', (bytes: Uint8Array) => this.push(Buffer.from(bytes.buffer)))
    port.on('close', () =>
      this.destroy(Object.assign(new Error('The embedded database stopped.'), { code: 'ECONNRESET' })),
    )
    this.emit('connect')
  }
}
