import { once } from 'node:events'
import { mkdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Worker } from 'node:worker_threads'
import { range } from 'es-toolkit'
import { expect, onTestFinished, test } from 'vitest'
import { createTestStorage, openTestDatabase, silentLog } from '@/test/database'
import { joinDatabase } from '../database'
import { openDatabase } from '../open'
import { isOutage } from '../outage'
import { createUpkeep } from './upkeep'

async function open(opening = openTestDatabase()) {
  const database = await opening
  onTestFinished(database.close)
  return database
}

test('when the thread dies, its query fails, commits survive and the next query works', async () => {
  const started = new Promise<Worker>((resolve) => process.once('worker', resolve))
  const { pool } = await open()
  await pool.query('CREATE TABLE notes AS SELECT 1 AS n')
  const client = await pool.connect()
  await client.query('BEGIN; INSERT INTO notes VALUES (2)')

  const inFlight = expect(client.query('SELECT count(*) FROM generate_series(1, 5000000)')).rejects.toThrow(/stopped/)
  await (await started).terminate()
  await inFlight
  client.release()

  expect((await pool.query('SELECT n FROM notes')).rows).toEqual([{ n: 1 }])
})

test('two threads take turns by whole transactions, through a lost connection and a crash', async () => {
  const started = new Promise<Worker>((resolve) => process.once('worker', resolve))
  const main = await open()
  const engine = await open(joinDatabase(main.share(), silentLog))
  const notes = async ({ pool }) => (await pool.query('SELECT n FROM notes ORDER BY n')).rows.map(({ n }) => n)
  await main.pool.query('CREATE TABLE notes (n int PRIMARY KEY)')
  expect(await notes(engine)).toEqual([])

  async function interrupt(n: number, end: (client) => unknown): Promise<void> {
    const client = await main.pool.connect()
    await client.query('BEGIN')
    await client.query('INSERT INTO notes VALUES (0)')
    const waiting = engine.pool.query('INSERT INTO notes VALUES ($1)', [n])
    // By the time of these answers, the other thread's statement is in line.
    for (const _ of range(3)) await client.query('SELECT 1')
    await Promise.all([end(client), waiting])
  }
  await interrupt(1, (client) => client.query('ROLLBACK').then(() => client.release()))
  await interrupt(2, async (client) => {
    await expect(client.query('INSERT INTO notes VALUES ($1)', [0])).rejects.toThrow('duplicate key')
    await client.query('ROLLBACK').then(() => client.release())
  })
  await interrupt(3, (client) => client.release(true))
  await interrupt(4, (client) => {
    client.connection.stream.destroy()
    client.release(true)
  })
  await interrupt(5, async (client) => {
    await expect(client.query('SELECT 1 / 0')).rejects.toThrow('division by zero')
    client.release(true)
  })
  expect(await notes(main)).toEqual([1, 2, 3, 4, 5])

  const thread = await started
  const crash = (client) => thread.terminate().then(() => client.release(true))
  await Promise.all([once(thread, 'exit'), expect(interrupt(6, crash)).rejects.toThrow(/stopped/)])
  expect([await notes(engine), await notes(main)]).toEqual(Array(2).fill([1, 2, 3, 4, 5]))
})

test("the engine's thread is served before a query of the main thread that has waited longer", async () => {
  const main = await open()
  const engine = await open(joinDatabase(main.share(), silentLog))
  await engine.pool.query('CREATE TABLE turns (turn serial, thread text)')
  const [holder, other] = await Promise.all([main.pool.connect(), main.pool.connect()])
  await holder.query('BEGIN')

  const waiting = []
  for (const [thread, client] of Object.entries({ main: other, engine: engine.pool })) {
    waiting.push(client.query('INSERT INTO turns (thread) VALUES ($1)', [thread]))
    // By the time of these answers, that statement is in line.
    for (const _ of range(3)) await holder.query('SELECT 1')
  }
  await Promise.all([holder.query('COMMIT'), ...waiting])
  for (const client of [holder, other]) client.release()

  const { rows } = await main.pool.query('SELECT thread FROM turns ORDER BY turn')
  expect(rows).toEqual([{ thread: 'engine' }, { thread: 'main' }])
})

test('a fault inside PostgreSQL reopens it instead of carrying on', async () => {
  const { db, pool } = await open()
  await expect(db.$executeRaw`SELECT repeat('[', 1000000)::jsonb`).rejects.toSatisfy(isOutage)
  const deep = `SELECT jsonb_typeof((repeat('[', 5000) || repeat(']', 5000))::jsonb) AS type`
  expect((await pool.query(deep)).rows).toEqual([{ type: 'array' }])
})

test('a folder opens once at a time', async () => {
  const storage = await createTestStorage()
  const first = await openDatabase(storage, silentLog)
  await expect(openDatabase(storage, silentLog)).rejects.toThrow(/in use by another Studio process/)
  await first.close()
  expect((await open(openDatabase(storage, silentLog))).embedded).toBe(true)
})

test('a new folder is private, and a half-made database in it is no obstacle', async () => {
  const storage = await createTestStorage()
  const dataDir = join(storage.dataDir, 'new')
  mkdirSync(join(dataDir, 'database.new'), { recursive: true })
  writeFileSync(join(dataDir, 'database.new', 'PG_VERSION'), '')
  const { db } = await open(openDatabase({ ...storage, dataDir }, silentLog))
  expect(await db.workspace.count()).toBe(0)
  expect(statSync(join(dataDir, 'database')).mode & 0o777).toBe(0o700)
})

test('upkeep keeps a busy table and the write-ahead log from growing', async () => {
  const storage = await createTestStorage()
  const { pool } = await open(openDatabase(storage, silentLog))
  const tidy = createUpkeep(pool, storage.dataDir)
  await pool.query(`CREATE TABLE busy AS SELECT n, repeat('x', 1000) AS text FROM generate_series(1, 2000) n`)
  for (let round = 0; round < 25; round++) {
    await pool.query('UPDATE busy SET n = n + 1')
    await tidy()
  }
  const { rows } = await pool.query(`
    SELECT pg_relation_size('busy') / 1e6 AS "tableMb", (pg_current_wal_insert_lsn() - redo_lsn) / 1e6 AS "logMb"
    FROM pg_control_checkpoint()`)
  expect(Number(rows[0].tableMb)).toBeLessThan(10)
  expect(Number(rows[0].logMb)).toBeLessThan(40)
})
