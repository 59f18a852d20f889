import { Console } from 'node:console'
import type { ApiStudio } from '@/lib/api/studio'
import { createEngineThread } from '@/lib/server/engine-thread'
import { stopRequested } from '@/lib/server/shutdown'
import { startStudio } from '@/lib/server/start'
import { createLog } from '@/lib/settings/log'
import { originOf, readSettings, type SettingFlags } from '@/lib/settings/settings'
import { createSetupLink } from '@/lib/subjects/people/setup'
import { applyAtStart } from '@/lib/workflows/config/at-start'
import { readConfigFile } from '@/lib/workflows/config/file'
import { versionOfFile } from '@/lib/workflows/config/older-file'
import { readConfig } from '@/lib/workflows/config/read'
import { onFile } from './config-file'
import { type OutputOptions, print } from './output'

export interface StartReport {
  /** The public origin. */
  url: string
  /** Where this node listens. */
  address: string
  /** Null once there is an admin. */
  setupLink: string | null
}

interface StartOptions extends SettingFlags, OutputOptions {
  config?: string
}

export async function start(options: StartOptions): Promise<void> {
  const applyConfig = options.config === undefined ? undefined : await prepareConfig(options.config)
  const settings = readSettings(process.env, options)
  const log = createLog(settings)
  // Next announces itself on the console, and standard output is for the report alone.
  globalThis.console = new Console(process.stderr)
  process.on('unhandledRejection', (err) => log.error({ err }, 'A background task failed'))
  const stopping = stopRequested(log)

  let setupLink: string | null = null
  // The setup link is made before Next loads. On a busy host, a database connection could time out during that load,
  // and so fail a start that had succeeded.
  async function beforeArming(studio: ApiStudio): Promise<void> {
    await applyConfig?.(studio)
    setupLink = await createSetupLink(studio)
  }

  const { studio, stop } = await startStudio({ settings, log, makeEngine: createEngineThread, beforeArming })
  const { url, host, port } = studio.settings
  const report: StartReport = { url, address: originOf(host, port), setupLink }
  log.info({ url, host, port, database: settings.databaseUrl ? 'postgres' : settings.dataDir }, 'Started')
  print(options, report, describe(report))

  await stopping
  await stop()
  log.info('Stopped')
  // Next has no way to release all that it holds.
  process.exit(0)
}

/** Reads the file at once, so that a bad one stops the start before any data is opened. */
async function prepareConfig(file: string): Promise<(studio: ApiStudio) => Promise<void>> {
  const text = await onFile(file, () => readConfigFile(file))
  const config = await onFile(file, async () => readConfig(text, { now: new Date(), env: process.env }))
  const version = await versionOfFile(file, text)
  return (studio) => onFile(file, () => applyAtStart(studio, config, version))
}

function describe({ url, address, setupLink }: StartReport): string[] {
  const running = `Studio is running at ${url}${address === url ? '' : ` (listening on ${address})`}`
  return setupLink ? [running, '', 'Create the first admin with this one-time link:', `  ${setupLink}`] : [running]
}
