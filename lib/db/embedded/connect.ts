import type { Logger } from 'pino'
import { databaseFolder, lockDataFolder } from '@/lib/settings/data-folder'
import type { Connections } from '../connections'
import { serveConnections } from './broker'
import { createEmbeddedPool } from './socket'
import { DatabaseThread } from './thread'

/** The database serves one at a time. With two, it can work on a query while this thread reads the last answer. */
const CONNECTIONS = 2

/** Connections to the database in the data folder, which no other process may open meanwhile. */
export function connectEmbedded(dataDir: string, log: Logger): Connections {
  const unlock = lockDataFolder(dataDir)
  const thread = new DatabaseThread(databaseFolder(dataDir), log)
  const pool = createEmbeddedPool(() => thread.connect({ first: false }), CONNECTIONS, log)
  return {
    pool,
    share: () => serveConnections(() => thread.connect({ first: true })),
    async close(): Promise<void> {
      await pool.end()
      await thread.close()
      unlock()
    },
  }
}
