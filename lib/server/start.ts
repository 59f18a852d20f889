import type { RequestListener } from 'node:http'
import { getRequestListener } from '@hono/node-server'
import { once } from 'es-toolkit'
import type { Logger } from 'pino'
import { createApi, isApiPath } from '@/lib/api/app'
import type { ApiStudio } from '@/lib/api/studio'
import { openDatabase } from '@/lib/db/open'
import { createAddressStamp } from '@/lib/net/client-address'
import { type Settings, withListeningPort } from '@/lib/settings/settings'
import { startUpkeep } from '@/lib/workflows/operations/upkeep'
import { readRegistrationsAgain } from '@/lib/workflows/registration/read-again'
import { assembleStudio, type Parts } from './assemble'
import { createRuntime } from './dashboard'
import { listen } from './listen'
import { servePages } from './pages'
import { publishRuntime } from './runtime'

export interface RunningStudio {
  studio: ApiStudio
  stop(): Promise<void>
}

export interface StartOptions extends Pick<Parts, 'makeEngine'> {
  settings: Settings
  log: Logger
  /** Changes that must be stored before any schedule can fire, such as a config file. Its failure stops the start. */
  beforeArming?(studio: ApiStudio): Promise<void>
}

/** Opens and migrates the database, listens, and only then arms the schedules. */
export async function startStudio({ settings, log, makeEngine, beforeArming }: StartOptions): Promise<RunningStudio> {
  // Undone in reverse: the engine drains while agents can still fetch keys and report, and the database closes last.
  const undo: (() => Promise<void>)[] = []
  const stop = once(async (): Promise<void> => {
    for (const step of undo.toReversed()) await step()
  })

  try {
    const database = await openDatabase(settings, log)
    undo.push(database.close)

    const listener = await listen(settings.host, settings.port)
    const { studio, engine, close } = await assembleStudio({
      database,
      settings: withListeningPort(settings, listener.port),
      log,
      makeEngine,
    }).catch(async (error: unknown) => {
      await listener.close()
      throw error
    })
    undo.push(close, listener.close)

    await readRegistrationsAgain(studio)
    await beforeArming?.(studio)
    publishRuntime(createRuntime(studio))
    // Next needs the standard Request and Response, which the adapter would replace.
    const api = getRequestListener(createApi(studio, engine).fetch, { overrideGlobalObjects: false })
    listener.serve(route(studio, api))

    undo.push(() => engine.stop())
    await engine.start()
    if (database.embedded) undo.push(startUpkeep(studio, database.pool))
    return { studio, stop }
  } catch (error) {
    await stop()
    throw error
  }
}

function route({ settings, log }: ApiStudio, api: RequestListener): RequestListener {
  const pages = servePages(settings, log)
  const stampAddress = createAddressStamp(settings.trustedProxies)
  return (request, response) => {
    stampAddress(request)
    const [pathname = '/'] = (request.url ?? '/').split('?', 1)
    const handle = isApiPath(pathname) ? api : pages
    handle(request, response)
  }
}
