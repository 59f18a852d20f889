import { countBy, groupBy, sumBy } from 'es-toolkit'
import type { Studio } from '@/lib/core/studio'
import { later, SECOND } from '@/lib/core/time'
import { selectCalledAgents } from '@/lib/db/sql/admission'
import { createBatcher } from './batcher'
import { claimRuns, type Verdict, type Wanted } from './claim'
import { type Delivery, HEARTBEAT_SECONDS } from './deliveries'
import type { Follower } from './follower'
import { setRunAside } from './recorder'
import type { RightOfWay } from './right-of-way'
import { sendStarts } from './sender'
import type { Tasks } from './tasks'

const MOST_PER_CLAIM = 250
const MOST_PER_POLL = 100
/** Tokens are signed and connections opened this long before the instant. */
const PREPARE_MS = 2 * SECOND
const RIGHT_OF_WAY = { leastMs: 100, perRunMs: 0.2 }

export interface StarterParts {
  studio: Studio
  tasks: Tasks
  follower: Follower
  rightOfWay: RightOfWay
  /** No start is claimed once this aborts. */
  stopping: AbortSignal
  /** No answer is waited for once this aborts. */
  cutOff: AbortSignal
}

/** Holds deliveries until their instant, then claims and sends their runs. */
export interface Starter {
  /** Takes what is due soon, and answers whether more may be. */
  poll(): Promise<boolean>
  /** Shows the other nodes that this one is alive and holds its deliveries. */
  touch(): Promise<void>
}

export function createStarter({ studio, tasks, follower, rightOfWay, stopping, cutOff }: StarterParts): Starter {
  const { clock, db, deliveries } = studio
  const held = new Map<string, Delivery>()

  const claim = createBatcher<Wanted, Verdict>(studio, stopping, {
    most: MOST_PER_CLAIM,
    async work(wanted) {
      if (stopping.aborted) return wanted.map(() => null)
      const began = performance.now()
      const verdicts = await db.$transaction((tx) => claimRuns(studio, tx, wanted))
      // A process that was suspended meanwhile may have lost these runs to another node.
      return performance.now() - began > HEARTBEAT_SECONDS * SECOND ? wanted.map(() => null) : verdicts
    },
    setAside: (run, error) => setRunAside(studio, run, error).then(() => null),
  })

  const finish = createBatcher<string, void>(studio, stopping, {
    most: MOST_PER_POLL,
    ready: rightOfWay.giveWay,
    work: (ids) => deliveries.finish(ids).then(() => []),
    setAside: async () => {},
  })

  async function prepare({ runs }: Delivery): Promise<void> {
    const counts = countBy(runs, ({ agentId }) => agentId)
    const agents = await selectCalledAgents(db, Object.keys(counts))
    await Promise.all(agents.map((each) => studio.drivers.of(each).prepare(each.workspaceSlug, counts[each.id] ?? 0)))
  }

  /** `sent` is told once the starts have been answered. */
  async function start(wanted: Wanted[], sent?: () => void): Promise<void> {
    const verdicts = await Promise.all(wanted.map(claim))
    const claims = verdicts.filter((verdict) => verdict?.kind === 'start')
    const { answered, recorded } = sendStarts(studio, tasks, claims, cutOff)
    answered.then(sent, sent)
    if (claims.length < wanted.length) studio.nudge()

    const doubtful = wanted.flatMap((run, index) => {
      const verdict = verdicts[index]
      return verdict?.kind === 'ask_first' ? { run, aheadIds: verdict.aheadIds } : []
    })
    // Agent by agent, so that one which is slow to say delays no other.
    const asked = Object.values(groupBy(doubtful, ({ run }) => run.agentId)).map(async (some) => {
      await follower.checkNow(some.flatMap(({ aheadIds }) => aheadIds))
      await start(some.map(({ run }) => ({ ...run, asked: true })))
    })
    await Promise.all([recorded, ...asked])
  }

  async function deliver(delivery: Delivery): Promise<void> {
    const { id, at, runs } = delivery
    await clock.until(later(at, -PREPARE_MS), stopping)
    if (clock.now() < at && !stopping.aborted) tasks.add('prepare starts', prepare(delivery))
    await clock.until(at, stopping)

    const dueTogether = sumBy([...held.values()], (other) => (other.at <= at ? other.runs.length : 0))
    let started = Promise.resolve()
    const sent = new Promise<void>((resolve) => {
      started = start(
        runs.map((run) => ({ ...run, deliveryId: id })),
        resolve,
      ).finally(resolve)
    })
    rightOfWay.take(sent, RIGHT_OF_WAY.leastMs + RIGHT_OF_WAY.perRunMs * dueTogether)
    await started
    await (stopping.aborted ? deliveries.giveBack([id]) : finish(id))
  }

  return {
    async poll() {
      const taken = await deliveries.take(MOST_PER_POLL)
      for (const delivery of taken.filter(({ id }) => !held.has(id))) {
        held.set(delivery.id, delivery)
        tasks.add(
          'start runs',
          deliver(delivery).finally(() => held.delete(delivery.id)),
        )
      }
      return taken.length === MOST_PER_POLL
    },
    async touch() {
      if (held.size > 0) await deliveries.touch([...held.keys()])
    },
  }
}
