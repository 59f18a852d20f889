import { SECOND } from '@/lib/base/time'
import type { DrivenAgent, Driver } from '@/lib/context/driver'
import { addNode, type TestNode } from '../node'
import { type ScriptedAgent, scriptedDriver } from '../scripted-agent'
import type { TestStudio } from '../studio'
import { modelDriver } from './agent'
import type { Fuse } from './scenario'
import type { World } from './world'

/** Enough for a dead node's deliveries to come back to the queue. */
const RECOVERY_MS = 15 * SECOND
const FUSE_WATCH_MS = 5 * SECOND

type State = 'up' | 'stopped' | 'cutOff'
type Failure = 'crash' | 'loseDatabase'

/** The process under test, and all that can befall it. */
export interface Machine {
  state(): State
  /** Up, with no failure on its way. */
  isSound(): boolean
  passTo(instant: number): Promise<void>
  wake(): Promise<void>
  /** Opens the data and arms nothing, as a command does. */
  open(): Promise<void>
  failSoon(how: Failure, fuse: Fuse): void
  suspend(until: number): Promise<void>
  stop(): Promise<void>
  recover(): Promise<void>
}

export async function startMachine(t: TestStudio, world: World, failing: ScriptedAgent): Promise<Machine> {
  const now = (): number => t.clock.now().getTime()
  let node: TestNode
  let state: State = 'stopped'
  let pending: { how: Failure; fuse: Fuse } | null = null

  function goDown(to: State): void {
    state = to
    pending = null
    world.down.begin(now())
    world.recovering.begin(now())
  }

  function fail(how: Failure): void {
    goDown(how === 'crash' ? 'stopped' : 'cutOff')
    if (how === 'crash') void node.crash()
    else node.link.cut = true
  }

  function driverOf(stored: DrivenAgent): Driver {
    const driver =
      stored.id === failing.id ? scriptedDriver(failing, stored, t.clock) : modelDriver(world, stored, t.clock)
    const prepareStart: Driver['prepareStart'] = (job) => async (signal) => {
      if (pending?.fuse === 'before_request') fail(pending.how)
      if (state === 'stopped') return () => ({ kind: 'refused', message: 'The process ended before the request left' })
      const answer = driver.prepareStart(job)(signal)
      if (pending?.fuse === 'after_request') fail(pending.how)
      return answer
    }
    return { ...driver, prepareStart }
  }

  async function wake(): Promise<void> {
    node.studio.wake()
    await t.settle()
  }

  async function arm(): Promise<void> {
    node = await addNode(t, driverOf)
    node.link.afterStatement = () => {
      if (typeof pending?.fuse === 'number' && pending.fuse-- === 0) fail(pending.how)
    }
    state = 'up'
    await node.engine.start()
  }

  await t.engine.stop(0)
  await arm()
  return {
    state: () => state,
    isSound: () => state === 'up' && !pending,
    wake,
    async passTo(instant) {
      while (now() < instant) {
        const leftMs = instant - now()
        await (state === 'up' ? t.advance(pending ? Math.min(leftMs, FUSE_WATCH_MS) : leftMs) : t.jump(leftMs))
      }
    },
    open: async () => (await addNode(t, driverOf)).stop(),
    failSoon(how, fuse) {
      pending = { how, fuse }
    },
    async suspend(until) {
      if (until <= now()) return
      world.down.begin(now(), until)
      world.recovering.begin(now(), until + RECOVERY_MS)
      await t.jump(until - now())
    },
    async stop() {
      goDown('stopped')
      await node.stop()
    },
    async recover() {
      if (pending) fail(pending.how)
      if (state === 'up') return
      world.down.end(now())
      world.recovering.begin(now(), now() + RECOVERY_MS)
      if (state === 'stopped') await node.stop().then(arm)
      state = 'up'
      node.link.cut = false
      await wake()
    },
  }
}
