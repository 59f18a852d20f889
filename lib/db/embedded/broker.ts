import { once } from 'node:events'
import { MessageChannel, type MessagePort } from 'node:worker_threads'
import type { Logger } from 'pino'
import type { Connections } from '../connections'
import { type Connect, createEmbeddedPool } from './socket'

// Only the main thread can reach the database's thread, so the engine's thread asks it for each new connection.

type Brokered = { port: MessagePort } | { error: Error }

/** Returns the port to hand to the other thread. */
export function serveConnections(connect: Connect): MessagePort {
  const { port1: ours, port2: theirs } = new MessageChannel()
  ours.on('message', () =>
    connect().then(
      (port) => ours.postMessage({ port } satisfies Brokered, [port]),
      (error: Error) => ours.postMessage({ error } satisfies Brokered),
    ),
  )
  return theirs
}

export function connectThroughBroker(broker: MessagePort, log: Logger): Connections {
  async function connect(): Promise<MessagePort> {
    broker.postMessage('connect')
    const [brokered] = (await once(broker, 'message')) as [Brokered]
    if ('error' in brokered) throw brokered.error
    return brokered.port
  }
  // Its requests go first in line, so with a second connection it could keep the main thread out.
  const pool = createEmbeddedPool(connect, 1, log)
  return { pool, close: () => pool.end() }
}
