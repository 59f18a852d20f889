import { setMaxListeners } from 'node:events'
import { hostname } from 'node:os'
import { setTimeout as wait } from 'node:timers/promises'
import { noop } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import { SECOND } from '@/lib/base/time'
import { repeat } from '@/lib/context/periodic-task'
import { DELIVERY_QUEUE, HEARTBEAT_SECONDS, requeueUnsentRuns } from '@/lib/subjects/runs/start-queue'
import type { RecorderStudio } from '@/lib/workflows/execution/recorder'
import { type DueTimes, selectDueTimes } from '@/lib/workflows/health/due-times'
import { type LastPass, outageStart, recordOutage } from '@/lib/workflows/health/outages'
import { HEARTBEAT_MS, lagOf, type NodeHealth, outageSince, storeHeartbeat } from '@/lib/workflows/health/status'
import { createDepartures } from './departures'
import { createFollower } from './follower'
import { createInputLoader } from './inputs'
import { createOutputLoader } from './output-loader'
import { hasUnsent, runPass } from './pass'
import { missWaitingRuns } from './queue'
import { clockWentBack, rewind } from './rewind'
import { createStarter } from './starter'
import { createTasks } from './tasks'
import { POLL_MS } from './timing'

const TOUCH_EVERY_MS = (HEARTBEAT_SECONDS * SECOND) / 5
const DRAIN_MS = 10 * SECOND

export interface Engine {
  /** Resolves once the engine has made its first pass over the database. */
  start(): Promise<void>
  /** Stops claiming runs, and waits up to `drainMs` for agents to answer the starts that are under way. */
  stop(drainMs?: number): Promise<void>
  wake(): void
  health(): NodeHealth
}

/** `afterTick` is called whenever the health may have changed. */
export function createEngine(studio: RecorderStudio, afterTick: () => void = noop): Engine {
  const { boss, clock, db, log, watchdog } = studio
  const node = { id: newId(), host: hostname(), startedAt: clock.now() }
  const stopping = new AbortController()
  const cutOff = new AbortController()
  setMaxListeners(0, stopping.signal, cutOff.signal)
  const tasks = createTasks(log)
  const loadInput = createInputLoader(studio)
  const follower = createFollower(studio, tasks, loadInput)
  const outputLoader = createOutputLoader(studio, tasks)
  const signals = { stopping: stopping.signal, cutOff: cutOff.signal }
  const starter = createStarter({ studio, tasks, follower, loadInput, awaitDepartures: createDepartures(), ...signals })
  let heartbeatAt: Date | null = null
  let lagMs = 0
  let reclaimedAt: Date | null = null
  let lastPass: LastPass = { endedAt: null, failed: false }
  let resting = new AbortController()

  /**
   * Recovers the work that a dead node, an outage or a restore left. It must run before the heartbeat is stored, since
   * an outage is detected by the age of the latest heartbeat.
   */
  async function recover(due: DueTimes, now: Date): Promise<void> {
    const downSince = outageSince(due.latestHeartbeatAt, now)
    const afterBreak = downSince !== null || heartbeatAt === null
    const firstMissedAt = downSince && (await missWaitingRuns(studio, downSince, now))
    const startedAt = outageStart(due, now)
    if (startedAt) {
      await recordOutage(db, { startedAt, firstMissedAt, lastPass }, now).catch((err: unknown) =>
        log.warn({ err }, 'An outage could not be recorded'),
      )
    }
    if (afterBreak || (hasUnsent(due, now) && isOlder(reclaimedAt, TOUCH_EVERY_MS, now))) {
      reclaimedAt = now
      // Touch this node's own deliveries first, since after an outage they would look abandoned too.
      await starter.touch()
      await boss.supervise(DELIVERY_QUEUE)
    }
    if (afterBreak) await requeueUnsentRuns(boss, db, now)
  }

  /** Makes one pass over the work that is due, and returns how many milliseconds to sleep before the next. */
  async function tick(): Promise<number> {
    const due = await selectDueTimes(db)
    const now = clock.now()
    if (clockWentBack(due.latestHeartbeatAt, now)) return rewind(studio).then(() => 0)
    // Slots missed before this node started are no sign that it has stalled.
    lagMs = Math.min(lagOf(due, now), Math.abs(now.getTime() - node.startedAt.getTime()))
    await recover(due, now)
    if (isOlder(heartbeatAt, HEARTBEAT_MS, now)) {
      await storeHeartbeat(studio, { ...node, heartbeatAt: now, stalled: watchdog.stalled() })
      heartbeatAt = now
    }
    return runPass({ studio, starter, follower, outputLoader, tasks }, due, now)
  }

  async function loop(armed: () => void): Promise<void> {
    while (!stopping.signal.aborted) {
      if (resting.signal.aborted) resting = new AbortController()
      let failed = false
      const restMs = await tick().catch((err: unknown) => {
        failed = true
        log.warn({ err }, 'The engine could not use the database')
        return POLL_MS
      })
      lastPass = { endedAt: clock.now(), failed }
      afterTick()
      armed()
      if (restMs > 0 && !stopping.signal.aborted) await clock.sleep(restMs, resting.signal)
    }
  }

  return {
    async start() {
      await new Promise<void>((armed) => tasks.add('run the engine', loop(armed)))
      // Deliveries are touched on their own timer, so that a slow step of the loop cannot make this node lose them.
      const touch = { name: 'touch-deliveries', everyMs: TOUCH_EVERY_MS, run: starter.touch }
      tasks.add('touch deliveries', repeat(studio, touch, stopping.signal))
    },
    async stop(drainMs = DRAIN_MS) {
      stopping.abort()
      resting.abort()
      const drained = (withinMs: number): Promise<unknown> =>
        Promise.race([tasks.drained(), wait(withinMs, null, { ref: false })])
      await drained(drainMs)
      cutOff.abort()
      await drained(DRAIN_MS / 2)
      await db.node
        .updateMany({ where: { id: node.id }, data: { stopped: true } })
        .catch((err: unknown) => log.warn({ err }, 'This node could not record that it stopped'))
    },
    wake: () => resting.abort(),
    health: () => ({ heartbeatAt, lagMs, stalled: watchdog.stalled() }),
  }
}

/** An instant that far in the future also counts as old, since the clock may have stepped back. */
function isOlder(instant: Date | null, ageMs: number, now: Date): boolean {
  return instant === null || Math.abs(now.getTime() - instant.getTime()) >= ageMs
}
