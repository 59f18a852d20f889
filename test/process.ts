import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { omit } from 'es-toolkit'
import type { StartReport } from '@/lib/cli/start'
import { environmentSchema } from '@/lib/settings/environment'
import { PACKAGE_ROOT } from '@/lib/settings/root'
import { UNOPTIMISED_WASM } from './wasm-flags'

export const ADMIN = { email: 'admin@example.com', password: 'a long password for the tests' }

/** Which Studio to run, and on what data. The caller's own Studio settings are never inherited. */
export interface Place {
  dataDir: string
  databaseUrl?: string
  /** Needed with `databaseUrl`. */
  secret?: string
  env?: Record<string, string>
  /** Another copy's bin/studio.js. By default this checkout's, which must be built. */
  bin?: string
  cwd?: string
}

export interface Outcome {
  /** Null when a signal ended the process. */
  code: number | null
  stdout: string
  stderr: string
}

export interface StudioProcess extends StartReport {
  child: ChildProcessWithoutNullStreams
  /** The end of what it has logged. */
  logs(): string
  /** Sends the signal, and gives the exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>
}

export interface Keys {
  workspace: string
  apiKey: string
  agentKey: string
}

const KEPT_LOG_LENGTH = 200_000
/** Vitest and Playwright each set one of these variables. The benchmark runs Studio just as a user would. */
const NODE_FLAGS = process.env.VITEST || process.env.TEST_WORKER_INDEX ? UNOPTIMISED_WASM : []

const children = new Set<ChildProcessWithoutNullStreams>()
process.once('exit', () => {
  for (const child of children) child.kill('SIGKILL')
})

/** Starts a real `studio` process, which ends with this one at the latest. */
export function spawnStudio(place: Place, args: string[]): ChildProcessWithoutNullStreams {
  const { bin = join(PACKAGE_ROOT, 'bin/studio.js'), cwd, dataDir, databaseUrl, secret } = place
  const inherited = omit(process.env, Object.keys(environmentSchema.shape)) as NodeJS.ProcessEnv
  const env = { ...inherited, STUDIO_DATA: dataDir, DATABASE_URL: databaseUrl, STUDIO_SECRET: secret, ...place.env }
  const child = spawn(process.execPath, [...NODE_FLAGS, bin, ...args], { cwd, env })
  children.add(child)
  return child.once('exit', () => children.delete(child))
}

/** Runs a command to its end. */
export async function runStudio(place: Place, args: string[], stdin = ''): Promise<Outcome> {
  const child = spawnStudio(place, args)
  child.stdin.end(stdin)
  const [[code], stdout, stderr] = await Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)])
  return { code, stdout, stderr }
}

/** `studio init`, with `ADMIN` as the admin. */
export async function initStudio(place: Place, workspace = 'acme'): Promise<Keys> {
  const args = ['init', '--email', ADMIN.email, '--password-stdin', '--workspace', workspace, '--json']
  const { code, stdout, stderr } = await runStudio(place, args, `${ADMIN.password}\n`)
  if (code !== 0) throw new Error(`studio init failed:\n${stderr}`)
  return JSON.parse(stdout)
}

/** `studio start`, on a free port unless `args` name one. Resolves once the engine is armed. */
export async function startStudioProcess(place: Place, args: string[] = []): Promise<StudioProcess> {
  const child = spawnStudio(place, ['start', '--json', '--port', '0', ...args])
  let logs = ''
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    logs = (logs + chunk).slice(-KEPT_LOG_LENGTH)
  })
  const exited = once(child, 'close').then(([code]) => code as number | null)
  const [line] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    exited.then((code) => Promise.reject(new Error(`studio start exited with ${code}:\n${logs}`))),
  ])
  return {
    ...(JSON.parse(line) as StartReport),
    child,
    logs: () => logs,
    stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
      child.kill(signal)
      return exited
    },
  }
}
