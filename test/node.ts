import { once } from 'es-toolkit'
import type { Operation } from '@/lib/api/operation'
import { perform } from '@/lib/api/perform'
import { operations } from '@/lib/api/registry'
import type { DrivenAgent, Driver } from '@/lib/context/driver'
import { type Assembly, assembleStudio } from '@/lib/server/assemble'
import { createLink, type Link } from './link'
import { failure } from './scripted-agent'
import type { TestStudio } from './studio'

/** One more process on a test's database and clock. Its engine is not started. */
export interface TestNode extends Pick<Assembly, 'studio' | 'engine'>, Pick<TestStudio, 'call'> {
  link: Link
  /** As kill -9: from this instant nothing of it reaches the database or an agent. */
  crash(): Promise<void>
  stop(): Promise<void>
}

export async function addNode(
  t: TestStudio,
  driverOf: (agent: DrivenAgent) => Driver = t.studio.drivers.of,
): Promise<TestNode> {
  const link = createLink(t.database)
  let crashed = false

  function whileAlive(agent: DrivenAgent): Driver {
    const driver = driverOf(agent)
    const nothing = async () => failure('agent_unreachable', false)
    const { prepareStart, sync, stop } = driver
    return {
      ...driver,
      prepareStart: (job) => (signal) =>
        crashed ? nothing().then((answer) => () => answer) : prepareStart(job)(signal),
      sync: sync && ((job) => (crashed ? nothing() : sync(job))),
      stop: stop && ((job) => (crashed ? nothing() : stop(job))),
    }
  }

  const { settings, log, clock } = t.studio
  const makeDrivers = () => ({ of: whileAlive, close: async () => {} })
  const { studio, engine, close } = await assembleStudio({ database: link.database, settings, log, clock, makeDrivers })
  // Closing at once keeps a node with no database from waiting for one.
  const stop = once(() => Promise.all([engine.stop(0), close()]).then(link.database.close))

  return {
    studio,
    engine,
    link,
    stop,
    call: (actor, name, input) => perform(studio, actor, operations[name] as Operation, input) as never,
    crash() {
      crashed = true
      link.cut = true
      return stop()
    },
  }
}
