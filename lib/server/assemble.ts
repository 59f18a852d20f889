import { setMaxListeners } from 'node:events'
import { setTimeout as wait } from 'node:timers/promises'
import { identity, union } from 'es-toolkit'
import { sweepIdempotencyKeys } from '@/lib/api/idempotency'
import type { ApiStudio } from '@/lib/api/studio'
import { SECOND, toIso } from '@/lib/base/time'
import { type PeriodicTask, repeat } from '@/lib/context/periodic-task'
import type { Database } from '@/lib/db/database'
import { createBuiltinWorker } from '@/lib/drivers/builtin/worker'
import { keepAuthorized } from '@/lib/drivers/tools/keep-authorized'
import { createEngine, type Engine } from '@/lib/engine/engine'
import type { Settings } from '@/lib/settings/settings'
import { createAuth } from '@/lib/subjects/auth/auth'
import { keepCalendars } from '@/lib/subjects/calendars/upkeep'
import { sweepExpiredAccess } from '@/lib/subjects/people/sweep'
import { countStretches } from '@/lib/subjects/schedules/count-stretches'
import { watchUpstreams } from '@/lib/subjects/schedules/watch-upstreams'
import { sweepRetiredSecrets } from '@/lib/subjects/secrets/sweep'
import { recordFreezeEnds } from '@/lib/workflows/execution/freeze-ends'
import { isHealthy } from '@/lib/workflows/health/status'
import { indexRuns } from '@/lib/workflows/history/search/indexing'
import { tallyMembers, tallyRuns } from '@/lib/workflows/history/tally'
import { notificationTasks } from '@/lib/workflows/notifications/periodic-tasks'
import { createMeters } from '@/lib/workflows/operations/meters'
import { pruneHistory } from '@/lib/workflows/operations/retention'
import { formRefresh } from '@/lib/workflows/registration/form-refresh'
import { openServices, type ServiceParts } from './services'

/** What a task has not finished by then is taken up at the next start. */
const TASK_DRAIN_MS = 10 * SECOND

const PERIODIC_TASKS: PeriodicTask[] = [
  formRefresh,
  sweepExpiredAccess,
  sweepIdempotencyKeys,
  sweepRetiredSecrets,
  pruneHistory,
  recordFreezeEnds,
  countStretches,
  watchUpstreams,
  tallyRuns,
  tallyMembers,
  indexRuns,
  keepAuthorized,
  keepCalendars,
  ...notificationTasks,
]

export interface Parts extends ServiceParts {
  /** By default the engine runs in the caller's own thread. */
  makeEngine?(settings: Settings, database: Database, wakeBuiltinWorker: () => void): Engine
  wrapTask?(task: PeriodicTask): PeriodicTask
}

interface Health {
  ok: boolean
  heartbeatAt: string | null
  lagMs: number
  stalled: string[]
}

/** All that a node does unasked: its engine, its built-in jobs and its periodic tasks. */
export interface Background extends Pick<Engine, 'start' | 'stop'> {
  health(): Health
}

export interface Assembly {
  studio: ApiStudio
  /** Not started. */
  engine: Background
  /** Gives built-in jobs a moment to finish, and leaves the database open. */
  close(): Promise<void>
}

export async function assembleStudio({ makeEngine, wrapTask = identity, ...parts }: Parts): Promise<Assembly> {
  const { database, settings, log } = parts
  const { db } = database
  const services = await openServices(parts, {
    wake: () => engine.wake(),
    wakeBuiltinWorker: () => builtinWorker.wake(),
  })
  const { clock, watchdog } = services.studio
  const studio = { ...services.studio, auth: createAuth({ db, settings, log }), meters: createMeters(db, clock) }
  const builtinWorker = createBuiltinWorker(studio)
  const engine = makeEngine?.(settings, database, builtinWorker.wake) ?? createEngine(studio)
  const stopping = new AbortController()
  setMaxListeners(0, stopping.signal)
  let tasks: Promise<unknown> = Promise.resolve()

  const background: Background = {
    async start() {
      await engine.start()
      builtinWorker.start()
      tasks = Promise.all(PERIODIC_TASKS.map((task) => repeat(studio, wrapTask(task), stopping.signal)))
    },
    async stop(drainMs) {
      stopping.abort()
      await Promise.all([engine.stop(drainMs), Promise.race([tasks, wait(TASK_DRAIN_MS, null, { ref: false })])])
    },
    health() {
      const health = engine.health()
      const stalled = union(health.stalled, watchdog.stalled())
      const ok = !stopping.signal.aborted && isHealthy(health, clock.now()) && stalled.length === 0
      return { ok, heartbeatAt: toIso(health.heartbeatAt), lagMs: health.lagMs, stalled }
    },
  }
  return { studio, engine: background, close: () => services.close(builtinWorker.close) }
}
