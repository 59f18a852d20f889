import { countBy, sumBy } from 'es-toolkit'
import { earliest, later, latest } from '@/lib/base/time'
import { selectCalledAgents } from '@/lib/subjects/runs/admission-sql'
import { DELIVERY_QUEUE, type TakenDelivery, takeDeliveries } from '@/lib/subjects/runs/start-queue'
import { RECORD_LOOP } from '@/lib/workflows/execution/recorder'
import { CLAIM_LOOP, type StartParts, startRuns } from './start'
import { allowanceMs, POLL_MS, WARM_UP_AHEAD_MS } from './timing'

const MOST_PER_POLL = 100

/** Holds this node's deliveries from the queue until their runs have been started. */
export interface Starter {
  /** Takes the deliveries that are due soon, and returns whether more may be waiting. */
  poll(): Promise<boolean>
  /** Shows pg-boss that this node is alive and still holds its deliveries. */
  touch(): Promise<void>
}

export function createStarter(parts: StartParts): Starter {
  const { studio, tasks, stopping } = parts
  const { boss, clock, db, drivers, watchdog } = studio
  const held = new Map<string, TakenDelivery>()
  /** Deliveries grouped by instant. A group accepts more until its guards are checked, and starts as one burst. */
  const gathering = new Map<number, TakenDelivery[]>()

  async function warmUp(group: TakenDelivery[]): Promise<void> {
    const counts = countBy(
      group.flatMap(({ runs }) => runs),
      ({ agentId }) => agentId,
    )
    const agents = await selectCalledAgents(db, Object.keys(counts))
    await Promise.all(agents.map((each) => drivers.of(each).warmUp(each.workspaceSlug, counts[each.id] ?? 0)))
  }

  /** Waits until it is time to check the guards, which comes sooner as the group grows. */
  async function gather(at: Date, group: TakenDelivery[]): Promise<void> {
    const claimAt = (): Date => later(at, -allowanceMs(sumBy(group, ({ runs }) => runs.length)))
    while (clock.now() < later(claimAt(), -WARM_UP_AHEAD_MS) && !stopping.aborted) {
      await clock.until(earliest(later(claimAt(), -WARM_UP_AHEAD_MS), later(clock.now(), POLL_MS)), stopping)
    }
    if (clock.now() < at && !stopping.aborted) tasks.add('warm up', warmUp(group))
    await clock.until(claimAt(), stopping)
    gathering.delete(at.getTime())
  }

  /** If this fails, the deliveries are no longer touched, so pg-boss hands them out again. */
  async function deliver(at: Date, group: TakenDelivery[]): Promise<void> {
    await gather(at, group)
    try {
      const candidates = group.flatMap(({ id: deliveryId, runs }) => runs.map((run) => ({ ...run, deliveryId })))
      await startRuns(parts, at, candidates)
      // pg-boss checks each delivery's attempt number, so this leaves alone one that another node has taken over.
      await (stopping.aborted ? boss.fail(DELIVERY_QUEUE, group) : boss.deleteJob(DELIVERY_QUEUE, group))
    } finally {
      for (const { id } of group) held.delete(id)
    }
  }

  function hold(delivery: TakenDelivery, now: Date): void {
    const already = held.get(delivery.id)
    // After an outage this node may be handed what it is still working on, as a new attempt.
    if (already) return void Object.assign(already, { retryCount: delivery.retryCount })
    held.set(delivery.id, delivery)
    const at = latest(delivery.at, now)
    const group = gathering.get(at.getTime()) ?? []
    gathering.set(at.getTime(), group)
    if (group.push(delivery) === 1) tasks.add('start runs', deliver(at, group))
  }

  /** A node that cannot claim starts or store their answers leaves its deliveries to the others. */
  const isStuck = (): boolean => watchdog.stalled().some((loop) => loop === CLAIM_LOOP || loop === RECORD_LOOP)

  return {
    async poll() {
      if (isStuck()) return false
      const taken = await takeDeliveries(boss, MOST_PER_POLL)
      const now = clock.now()
      for (const delivery of taken) hold(delivery, now)
      return taken.length === MOST_PER_POLL
    },
    async touch() {
      if (held.size > 0 && !isStuck()) await boss.touch(DELIVERY_QUEUE, [...held.values()])
    },
  }
}
