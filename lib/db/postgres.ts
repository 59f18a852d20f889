import pg from 'pg'
import type { Logger } from 'pino'
import { SECOND } from '@/lib/core/time'
import { type Connections, survivingErrors } from './connections'

const MAX_CONNECTIONS = 10
const WARM_CONNECTIONS = 4

export function connectPostgres(url: string, log: Logger): Connections {
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'studio',
    max: MAX_CONNECTIONS,
    min: WARM_CONNECTIONS,
    idleTimeoutMillis: 90 * SECOND,
    connectionTimeoutMillis: 15 * SECOND,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10 * SECOND,
    // Prisma writes instants with no zone. The timeout frees the locks of a node suspended in mid-transaction.
    // They are set here because an `options` parameter in the URL would replace ours.
    onConnect: (client) => client.query(`SET timezone = 'UTC'; SET idle_in_transaction_session_timeout = '15s'`),
  })
  return { pool: survivingErrors(pool, log), close: () => pool.end() }
}
