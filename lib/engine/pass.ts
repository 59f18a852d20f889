import { later } from '@/lib/base/time'
import { TAKE_AHEAD_MS } from '@/lib/subjects/runs/start-queue'
import type { RecorderStudio } from '@/lib/workflows/execution/recorder'
import type { DueTimes } from '@/lib/workflows/health/due-times'
import type { Follower } from './follower'
import type { OutputLoader } from './output-loader'
import { endDuePausesAndSchedules, planDueSlots, planFollowers } from './planner'
import { expireWaitingRuns, moveQueues } from './queue'
import { tendRequests } from './requests'
import { resumeRuns } from './resume'
import type { Starter } from './starter'
import type { Tasks } from './tasks'
import { IDLE_POLL_MS, LONGEST_LOOK_AHEAD_MS, LOOK_AHEAD_MS, POLL_MS } from './timing'

interface PassParts {
  studio: RecorderStudio
  starter: Starter
  follower: Follower
  outputLoader: OutputLoader
  tasks: Tasks
}

/** Whether the queue may hold a delivery to take. */
export function hasUnsent({ hasStarting, oldestPlannedAt }: DueTimes, now: Date): boolean {
  return hasStarting || (oldestPlannedAt !== null && oldestPlannedAt <= later(now, TAKE_AHEAD_MS))
}

/** Does one bounded batch of each kind of work that is due, and returns how long the engine may then rest. */
export async function runPass(parts: PassParts, due: DueTimes, now: Date): Promise<number> {
  const { studio, starter, follower, outputLoader, tasks } = parts
  const by = (instant: Date | null, aheadMs = 0): boolean => instant !== null && instant <= later(now, aheadMs)
  const unsent = hasUnsent(due, now)
  let more = false
  let busy = unsent || Boolean(due.hasQueue || due.hasResuming) || by(due.nextCheckAt) || by(due.nextOutputsAt)

  // Each step catches its own errors, so that one which fails does not stop the others.
  async function step(name: string, isDue: boolean, work: () => Promise<boolean>): Promise<void> {
    try {
      if (await studio.watchdog.watch(name, isDue ? work() : Promise.resolve(false))) more = true
    } catch (err) {
      busy = true
      studio.log.warn({ err }, `Could not ${name}`)
    }
  }

  await step('take deliveries', unsent, starter.poll)
  await step('end pauses', by(due.nextChangeAt), () => endDuePausesAndSchedules(studio, now))
  await step('plan', by(due.nextSlotAt, LONGEST_LOOK_AHEAD_MS), () => planDueSlots(studio, now))
  await step('plan followers', due.hasUpstreamEndings, () => planFollowers(studio))
  await step('expire waiting runs', by(due.nextCheckAt), () => expireWaitingRuns(studio, now))
  await step('tend requests', by(due.nextRequestAt), () => tendRequests(studio, tasks, now))
  await step('resume runs', Boolean(due.hasResuming), () => resumeRuns(studio, now))
  await step('move the queues', Boolean(due.hasQueue), () => moveQueues(studio, now))
  await step('follow jobs', by(due.nextCheckAt), () => follower.poll(now))
  await step('load outputs', by(due.nextOutputsAt), () => outputLoader.poll(now))
  if (more) return 0

  const coming = [
    due.nextSlotAt && later(due.nextSlotAt, -LOOK_AHEAD_MS),
    due.nextChangeAt,
    due.nextCheckAt,
    due.nextRequestAt,
    due.nextOutputsAt,
  ]
  const waits = coming.flatMap((at) => (at && at > now ? at.getTime() - studio.clock.now().getTime() : []))
  return Math.max(0, Math.min(busy ? POLL_MS : IDLE_POLL_MS, ...waits))
}
