import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'
import { chown, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import pg from 'pg'
import { freePort } from './ports.ts'

const DEBIAN_VERSIONS = '/usr/lib/postgresql'
/** PostgreSQL refuses to run as root. */
const NOBODY = { uid: 65_534, gid: 65_534 }

export interface PostgresServer {
  /** The address of its `postgres` database. */
  url: string
  /** Creates an empty database and returns its address. */
  createDatabase(): Promise<string>
  /** Ends the server as a crash would, keeping its files. */
  crash(): Promise<void>
  /** Starts it again on the same port. */
  recover(): Promise<void>
  /** Ends the server and removes its files. */
  stop(): Promise<void>
}

/** The folder of PostgreSQL's server programs, if this machine has them. */
export function findPostgres(): string | undefined {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : []
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((v) => join(DEBIAN_VERSIONS, v, 'bin')),
  ]
  return folders.find((folder) => ['initdb', 'pg_ctl', 'postgres'].every((name) => existsSync(join(folder, name))))
}

export interface PostgresOptions {
  fsync?: boolean
  /** Further lines of its configuration. */
  settings?: string[]
  /** Files to put in its folder, by name. */
  files?: Record<string, string>
}

/** Starts a throw-away server on loopback. Its zone is far from UTC, so that any reliance on that shows. */
export async function startPostgres(options: PostgresOptions = {}): Promise<PostgresServer> {
  const { fsync = false, files = {} } = options
  const programs = findPostgres()
  if (!programs) throw new Error('The PostgreSQL server programs (initdb, pg_ctl, postgres) are not installed.')
  const folder = await mkdtemp(join(tmpdir(), 'studio-postgres-'))
  const user = process.getuid?.() === 0 ? NOBODY : undefined
  if (user) await chown(folder, user.uid, user.gid)
  const run = async (program: string, ...args: string[]): Promise<void> => {
    await promisify(execFile)(join(programs, program), ['-D', folder, ...args], { cwd: folder, ...user })
  }

  const port = await freePort()
  await run('initdb', '--username=postgres', '--auth=trust', '--encoding=UTF8', '--locale=C', '--no-sync')
  const settings = [
    `port = ${port}`,
    `listen_addresses = '127.0.0.1'`,
    `unix_socket_directories = ''`,
    `timezone = 'Asia/Tokyo'`,
    'max_connections = 300',
    `fsync = ${fsync}`,
    ...(options.settings ?? []),
  ]
  await writeFile(join(folder, 'postgresql.auto.conf'), settings.join('\n'))
  for (const [name, content] of Object.entries(files)) {
    await writeFile(join(folder, name), content, { mode: 0o600 })
    if (user) await chown(join(folder, name), user.uid, user.gid)
  }
  const recover = (): Promise<void> => run('pg_ctl', 'start', '--wait', '--log', join(folder, 'log'))
  const crash = (): Promise<void> => run('pg_ctl', 'stop', '--mode=immediate')
  await recover()

  const url = `postgres://postgres@127.0.0.1:${port}/postgres`
  return {
    url,
    createDatabase: () => createDatabase(url),
    crash,
    recover,
    async stop(): Promise<void> {
      if (existsSync(join(folder, 'postmaster.pid'))) await crash()
      await rm(folder, { recursive: true })
    },
  }
}

/** Creates a database beside the one at `url`, empty or as a copy of the one at `templateUrl`. */
export async function createDatabase(url: string, templateUrl?: string): Promise<string> {
  const name = `studio_${randomUUID().replaceAll('-', '')}`
  await administer(url, `CREATE DATABASE ${name} TEMPLATE ${templateUrl ? nameOf(templateUrl) : 'template0'}`)
  return new URL(name, url).href
}

export async function dropDatabase(url: string): Promise<void> {
  await administer(url, `DROP DATABASE ${nameOf(url)} WITH (FORCE)`)
}

function nameOf(url: string): string {
  return new URL(url).pathname.slice(1)
}

/** Runs a statement in the server's `postgres` database. */
export async function administer(url: string, statement: string): Promise<void> {
  const client = new pg.Client(new URL('postgres', url).href)
  await client.connect()
  await client.query(statement).finally(() => client.end())
}
