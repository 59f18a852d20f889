import { setMaxListeners } from 'node:events'
import { hostname } from 'node:os'
import { setTimeout as wait } from 'node:timers/promises'
import { v7 as newId } from 'uuid'
import type { Chore, Studio } from '@/lib/core/studio'
import { SECOND, toIso } from '@/lib/core/time'
import { selectOutlook } from '@/lib/db/sql/engine'
import { createFollower } from './follower'
import { createPass, POLL_MS, restMs } from './pass'
import { clockWentBack, rewind } from './recovery'
import { createStarter } from './starter'
import { HEARTBEAT_MS, isHealthy, lagOf, type Pulse, storeHeartbeat } from './status'
import { createTasks } from './tasks'

const TOUCH_EVERY_MS = 3 * SECOND
const DRAIN_MS = 10 * SECOND

export interface Engine {
  start(): Promise<void>
  /** Claims nothing more, and gives the starts under way this long to be answered. */
  stop(drainMs?: number): Promise<void>
  nudge(): void
  /** Of this node. */
  health(): { ok: boolean; heartbeatAt: string | null; lagMs: number }
}

export function createEngine(studio: Studio, chores: Chore[]): Engine {
  const { clock, db, log, startsFirst, readsFirst } = studio
  const node = { id: newId(), host: hostname(), startedAt: clock.now() }
  const stopping = new AbortController()
  const cutOff = new AbortController()
  setMaxListeners(0, stopping.signal, cutOff.signal)
  const tasks = createTasks(log)
  const follower = createFollower(studio, tasks)
  const starter = createStarter({
    studio,
    tasks,
    follower,
    stopping: stopping.signal,
    cutOff: cutOff.signal,
  })
  const pass = createPass(studio, starter, follower)
  const pulse: Pulse = { heartbeatAt: null, lagMs: 0 }
  let resting = new AbortController()

  /** Answers how long to rest. */
  async function tick(): Promise<number> {
    const outlook = await selectOutlook(db)
    const now = clock.now()
    if (clockWentBack(outlook.latestHeartbeatAt, now) && (await rewind(studio))) return 0
    const { more, failed } = await pass(outlook, now)
    // Slots missed before this node started are no sign that it has stalled.
    pulse.lagMs = Math.min(lagOf(outlook, now), Math.abs(now.getTime() - node.startedAt.getTime()))
    if (failed) return POLL_MS
    if (!pulse.heartbeatAt || Math.abs(now.getTime() - pulse.heartbeatAt.getTime()) >= HEARTBEAT_MS) {
      await storeHeartbeat(studio, { ...node, heartbeatAt: now })
      pulse.heartbeatAt = now
    }
    return more ? 0 : restMs(outlook, now, clock.now())
  }

  async function loop(armed: () => void): Promise<void> {
    while (!stopping.signal.aborted) {
      await startsFirst.giveWay()
      if (resting.signal.aborted) resting = new AbortController()
      const milliseconds = await tick().catch((err: unknown) => {
        log.warn({ err }, 'The engine could not use the database')
        return POLL_MS
      })
      armed()
      if (milliseconds === 0) await readsFirst.giveWay()
      else if (!stopping.signal.aborted) await clock.sleep(milliseconds, resting.signal)
    }
  }

  async function repeat({ name, everyMs, run }: Chore): Promise<void> {
    while (!stopping.signal.aborted) {
      await run(studio).catch((err: unknown) => log.warn({ err, chore: name }, 'A chore failed'))
      await clock.sleep(everyMs, stopping.signal)
      await startsFirst.giveWay()
    }
  }

  return {
    async start() {
      await new Promise<void>((armed) => tasks.add('run the engine', loop(armed)))
      const touch = { name: 'touch-deliveries', everyMs: TOUCH_EVERY_MS, run: starter.touch }
      for (const chore of [touch, ...chores]) tasks.add(chore.name, repeat(chore))
    },
    async stop(drainMs = DRAIN_MS) {
      stopping.abort()
      resting.abort()
      const patience = (milliseconds: number): Promise<unknown> =>
        Promise.race([tasks.drained(), wait(milliseconds, null, { ref: false })])
      await patience(drainMs)
      cutOff.abort()
      await patience(DRAIN_MS / 2)
      await db.node
        .updateMany({ where: { id: node.id }, data: { stopped: true } })
        .catch((err: unknown) => log.warn({ err }, 'This node could not record that it stopped'))
    },
    nudge: () => resting.abort(),
    health: () => ({
      ok: !stopping.signal.aborted && isHealthy(pulse, clock.now()),
      heartbeatAt: toIso(pulse.heartbeatAt),
      lagMs: pulse.lagMs,
    }),
  }
}
