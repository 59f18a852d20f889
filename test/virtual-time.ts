import { setImmediate as turn, setTimeout as wait } from 'node:timers/promises'
import { mapValues } from 'es-toolkit'
import type { Database } from '@/lib/db/database'
import { LOOK_AHEAD_MS } from '@/lib/engine/timing'
import { selectDueTimes } from '@/lib/workflows/health/due-times'
import { createManualClock, type ManualClock } from './clock'

/** A real call that takes longer is taken to be hanging on purpose. */
const HANGING_AFTER_MS = 5000
const QUIET_TURNS = 4
const IDLE_STEPS = 30

/** A manual clock that pg-boss follows too, and a way to wait until Studio has nothing left to do at its instant. */
export interface VirtualTime {
  clock: ManualClock
  settle(): Promise<void>
  /** Lets time pass, stopping wherever the engine has work. */
  advance(milliseconds: number): Promise<void>
  /** Lets time pass at once, as for a process that is suspended or not running. */
  jump(milliseconds: number): Promise<void>
  stepClock(milliseconds: number): Promise<void>
  /** Makes `settle` wait for the calls of a driver or a task. */
  watch<Caller extends object>(caller: Caller): Caller
  /** Call once pg-boss has made its schema. */
  attachQueue(): Promise<void>
}

export function createVirtualTime({ db, pool }: Database, start: Date): VirtualTime {
  const clock = createManualClock(start)
  const calls = new Set<{ since: number }>()

  function isBusy(): boolean {
    const calling = [...calls].some(({ since }) => performance.now() - since < HANGING_AFTER_MS)
    return calling || pool.waitingCount > 0 || pool.idleCount < pool.totalCount
  }

  /** A driver's `prepareStart` returns a function, and it is that which makes the call. */
  function watched(member: unknown): unknown {
    if (typeof member !== 'function') return member
    return (...args: unknown[]) => {
      const result = member(...args)
      if (!(result instanceof Promise)) return watched(result)
      const call = { since: performance.now() }
      calls.add(call)
      return result.finally(() => calls.delete(call))
    }
  }

  async function settle(): Promise<void> {
    for (let quiet = 0; quiet < QUIET_TURNS; ) {
      await (isBusy() ? wait(1) : turn())
      quiet = isBusy() ? 0 : quiet + 1
    }
  }

  async function move(how: 'pass' | 'step', milliseconds: number): Promise<void> {
    await pool.query('UPDATE pgboss.test_clock SET now = $1', [new Date(clock.now().getTime() + milliseconds)])
    clock[how](milliseconds)
    await settle()
  }

  async function idleMs(): Promise<number> {
    const { nextSlotAt, nextChangeAt, nextCheckAt, oldestPlannedAt, hasStarting, hasQueue } = await selectDueTimes(db)
    const now = clock.now().getTime()
    if (hasStarting || (nextSlotAt && nextSlotAt.getTime() - LOOK_AHEAD_MS <= now)) return 0
    const early = [nextSlotAt, oldestPlannedAt].flatMap((due) => (due ? due.getTime() - LOOK_AHEAD_MS : []))
    const exact = [nextChangeAt, nextCheckAt, oldestPlannedAt].flatMap((due) => due?.getTime() ?? [])
    const ahead = [...early.filter((due) => due > now), ...exact]
    return Math.min(hasQueue ? LOOK_AHEAD_MS : Number.POSITIVE_INFINITY, ...ahead.map((due) => due - now))
  }

  return {
    clock,
    settle,
    jump: (milliseconds) => move('pass', milliseconds),
    stepClock: (milliseconds) => move('step', milliseconds),
    async advance(milliseconds) {
      await settle()
      for (let leftMs = milliseconds; leftMs > 0; ) {
        const longestSkipMs = Math.min(leftMs, Math.ceil(milliseconds / IDLE_STEPS))
        // Asking the database is the dearest part of a step, and is needless when no timer could be skipped.
        const skippedMs = clock.untilNextTimerMs() < longestSkipMs ? Math.min(await idleMs(), longestSkipMs) : 0
        const stepMs = Math.min(leftMs, Math.max(clock.untilNextTimerMs(), skippedMs))
        await move('pass', stepMs)
        leftMs -= stepMs
      }
    },
    watch: (caller) => mapValues(caller, watched) as typeof caller,
    async attachQueue() {
      await pool.query(`
        CREATE TABLE pgboss.test_clock AS SELECT '${start.toISOString()}'::timestamptz AS now;
        CREATE OR REPLACE FUNCTION pgboss.job_now() RETURNS timestamptz
          AS 'SELECT now FROM pgboss.test_clock' LANGUAGE sql STABLE`)
    },
  }
}
