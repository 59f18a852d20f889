import { keyBy } from 'es-toolkit'
import type pg from 'pg'
import type { Locale } from '@/lib/base/locale'
import { OperatorError } from '@/lib/base/operator-error'
import { say, sayTime } from '@/lib/base/phrase'
import { createSecretBox } from '@/lib/base/secret-box'
import { earliest } from '@/lib/base/time'
import { openBoss } from '@/lib/db/boss'
import { inLongTransaction, selectTables, TABLES_SQL, type Table, whileFilling, writeRows } from '@/lib/db/catalog'
import type { Tx } from '@/lib/db/client'
import { migrate, migrateWithin, migrationsAfter } from '@/lib/db/migrate'
import { connectDatabase } from '@/lib/db/open'
import { checkSeal } from '@/lib/db/secret-check'
import { lockAllAgents } from '@/lib/subjects/agents/lock'
import { OPERATOR } from '@/lib/subjects/people/users'
import { reopenRestoredRequests } from '@/lib/subjects/runs/requests/store'
import type { AttemptRow } from '@/lib/subjects/runs/row'
import { selectAttemptRows } from '@/lib/subjects/runs/sql'
import { UNSENT_STATES } from '@/lib/subjects/runs/states'
import { haltRuns, haltRunsOfAgents } from '@/lib/subjects/schedules/stop'
import { applyFreeze } from '@/lib/workflows/execution/freeze'
import { openQueues, requeueAlerts } from '@/lib/workflows/notifications/queue'
import { withholdUnsentResults } from '@/lib/workflows/notifications/results/pending'
import { type Header, type Heading, readBatches, readHeader } from './archive'
import type { Transfer } from './backup'

export interface RestoreReport extends Pick<Header, 'takenAt' | 'rows'> {
  /** The restored workspaces, which are all frozen. */
  workspaces: string[]
  /** Tables of another program that shared the database. */
  leftOut: string[]
}

/** Checks the whole file before it opens the target, then fills, upgrades and freezes that in one transaction. */
export async function restoreBackup(transfer: Transfer, file: string): Promise<RestoreReport> {
  const { settings, log, clock, progress } = transfer
  const header = await readHeader(file)
  const newerMigrations = migrationsAfter(header.migrations)
  checkSeal(header.sealed, createSecretBox(settings.secret))
  let checked = 0
  for await (const { rows } of readBatches(file, header)) {
    checked += rows.length
    progress('Checking the file', checked / header.rows)
  }

  progress('Opening the database')
  const database = await connectDatabase(settings, log, (client) => prepareTarget(transfer, client))
  try {
    const boss = await openBoss(database, log)
    await openQueues({ boss }, 'alert')
    return await inLongTransaction(database.db, async (tx) => {
      await migrateWithin(tx, header.migrations)
      const leftOut = await load(transfer, tx, file, header)
      await migrateWithin(tx, newerMigrations)
      const workspaces = await freezeAll(tx, new Date(header.takenAt), clock.now())
      // A freeze would only hold the scheduled runs that were waiting, and the original may have run them since.
      const agentIds = (await tx.agent.findMany({ select: { id: true } })).map(({ id }) => id)
      await haltRunsOfAgents({ boss, log }, tx, agentIds, 'frozen', clock.now())
      await haltRuns({ boss, log }, tx, await selectUnrepeatableRuns(tx), 'frozen', clock.now())
      // The same goes for the runs that were about to follow another schedule's.
      await tx.upstreamEnding.updateMany({ where: { reason: null }, data: { reason: 'frozen' } })
      await tx.node.updateMany({ data: { stopped: true } })
      // The original may have done the built-in jobs, even those that waited, so all of them end as interrupted.
      await tx.builtinJob.updateMany({ data: { abandoned: true, waiting: false } })
      // A backup holds no queues. A node queues unsent runs and built-in jobs again when it starts, but not alerts.
      await requeueAlerts({ boss }, tx)
      await withholdUnsentResults(tx, clock.now())
      await reopenRestoredRequests(tx, clock.now())
      return { takenAt: header.takenAt, rows: header.rows, workspaces, leftOut }
    }).finally(() => boss.stop({ graceful: false }))
  } finally {
    await database.close()
  }
}

/** The waiting manual runs of agents that would do the work again, if the original has started them since. */
async function selectUnrepeatableRuns(tx: Tx): Promise<AttemptRow[]> {
  const runs = await tx.$queryRaw<{ id: string }[]>`
    SELECT runs.id FROM runs JOIN agents ON agents.id = "agentId"
    WHERE open AND origin = 'manual' AND state = ANY(${UNSENT_STATES}::"RunState"[])
      AND NOT (CASE WHEN kind = 'remote' THEN schedulable ELSE "honoursKey" END)`
  return selectAttemptRows(
    tx,
    runs.map(({ id }) => id),
  )
}

async function prepareTarget({ settings, log }: Transfer, client: pg.ClientBase): Promise<void> {
  if ((await client.query(TABLES_SQL)).rowCount) {
    const advice = settings.databaseUrl
      ? 'The database at DATABASE_URL is not empty. Restore into a new one'
      : `${settings.dataDir} is not empty. Restore into a new folder, with --data`
    throw new OperatorError(`${advice}, before Studio is first started on it. Nothing was changed.`)
  }
  await migrate(client, log, 0)
}

async function load({ progress }: Transfer, tx: Tx, file: string, header: Header): Promise<string[]> {
  const tables = await selectTables(tx)
  const leftOut = new Set<string>()
  let loaded = 0
  await whileFilling(tx, tables, async () => {
    for await (const batch of readBatches(file, header)) {
      const table = tables.find(({ name }) => name === batch.table)
      if (table) await writeRows(tx, inOrderOf(batch, table), batch.rows)
      else leftOut.add(batch.table)
      loaded += batch.rows.length
      progress('Loading rows', loaded / header.rows)
    }
    progress('Building indexes')
  })
  return [...leftOut]
}

function inOrderOf(heading: Heading, table: Table): Table {
  const byName = keyBy(table.columns, ({ name }) => name)
  const columns = heading.columns.map((name) => {
    if (byName[name]) return byName[name]
    throw new OperatorError(`The backup has a column ${table.name}.${name}, which Studio lacks. Nothing was restored.`)
  })
  return { ...table, columns }
}

/** The freeze begins when the backup was taken, since the original may have run the slots after that. */
async function freezeAll(tx: Tx, takenAt: Date, now: Date): Promise<string[]> {
  await lockAllAgents(tx)
  const workspaces = await tx.workspace.findMany({
    include: { members: { where: { role: 'admin' }, orderBy: { createdAt: 'asc' }, take: 1, include: { user: true } } },
    orderBy: { slug: 'asc' },
  })
  for (const workspace of workspaces) {
    const locale = (workspace.members[0]?.user.locale ?? 'en') as Locale
    const note = say(locale, 'operations.restored', { time: sayTime(locale, takenAt) })
    await applyFreeze(tx, OPERATOR, workspace, { note, since: earliest(takenAt, now) }, now)
  }
  return workspaces.map(({ slug }) => slug)
}
