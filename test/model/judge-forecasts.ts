import { minBy } from 'es-toolkit'
import { MINUTE } from '@/lib/base/time'
import type { TestStudio } from '../studio'
import type { Facts, SeenRun } from './facts'
import type { ModelSchedule, World } from './world'

const NEVER = Number.POSITIVE_INFINITY
/** A run that is due this close to a change or an outage may meet it, whatever was forecast. */
const MARGIN_MS = 500
/** How many schedules Coming up lists. */
const COMING_UP = 6
/** The skips that can be known ahead. Overlap, room and approval depend on what other jobs and people do. */
const FORESEEABLE = ['excluded', 'frozen', 'agent_disabled', 'token_budget']

/** What a page said of a schedule's next run. It binds until somebody changes what it rests on. */
interface Claim {
  page: string
  schedule: ModelSchedule
  madeAt: number
  bindsUntil: number
  nextRunAt: number
  /** The page says nothing of what comes from here on. */
  seesUntil: number
}

export interface Forecasts {
  /** Does something, and then asks the pages about the schedules that it bore on. */
  around(act: () => Promise<unknown>, mayAsk: () => boolean): Promise<void>
  judge(facts: Facts): string[]
}

const msOf = (instant?: string | null): number => (instant ? Date.parse(instant) : NEVER)
const timeOf = (instant: number): string =>
  instant === NEVER ? 'never' : new Date(instant).toISOString().slice(11, 23)

export function watchForecasts(t: TestStudio, world: World): Forecasts {
  const claims: Claim[] = []
  let askAllAt = 0
  const now = (): number => t.clock.now().getTime()

  function groundsOf({ periods, pausedUntil, withdrawn, agent: { during } }: ModelSchedule): string {
    return JSON.stringify([periods.length, pausedUntil, withdrawn, during.disabled, during.spent, world.frozen])
  }

  function note(page: string, schedule: ModelSchedule, nextRunAt?: string | null, seesUntil = NEVER): void {
    claims.push({ page, schedule, madeAt: now(), bindsUntil: NEVER, nextRunAt: msOf(nextRunAt), seesUntil })
  }

  /** The list is read after each change. The other pages cost more, so they are read less often, for all schedules. */
  async function ask(changed: ModelSchedule[]): Promise<void> {
    const askAll = now() >= askAllAt
    if (changed.length === 0 && !askAll) return
    const { items } = await t.call(t.admin, 'listSchedules', {})
    const views = (askAll ? world.schedules : changed).flatMap((schedule) => {
      const view = items.find(({ id }) => id === schedule.id)
      return view ? { schedule, view } : []
    })
    for (const { schedule, view } of views) note('the list', schedule, view.nextRunAt)
    if (!askAll) return

    askAllAt = now() + 2 * MINUTE
    const { next } = await t.call(t.admin, 'getOverview', {})
    const timeline = await t.call(t.admin, 'getTimeline', {})
    for (const { schedule, view } of views) {
      const { id, cron, every, timezone, startsAt, endsAt, calendarIds } = view
      const listed = next.find((each) => each.id === id)
      note('Coming up', schedule, listed?.at, listed ? NEVER : msOf(next[COMING_UP - 1]?.at))
      const marks = timeline.items.find((each) => each.id === id)?.marks
      note('the timeline', schedule, marks?.find(({ kind }) => kind === 'coming')?.at)
      const query = { cron, every, timezone, startsAt, endsAt, calendarIds, scheduleId: id }
      const preview = await t.call(t.admin, 'previewSchedule', query)
      note('the preview', schedule, preview.next.find(({ reason }) => !reason)?.at)
    }
  }

  return {
    async around(act, mayAsk) {
      const before = new Map(world.schedules.map((schedule) => [schedule, groundsOf(schedule)]))
      await act()
      const changed = world.schedules.filter((schedule) => before.get(schedule) !== groundsOf(schedule))
      for (const claim of claims) {
        if (changed.includes(claim.schedule)) claim.bindsUntil = Math.min(claim.bindsUntil, now())
      }
      if (mayAsk()) await ask(changed)
    },
    judge: (facts) => claims.flatMap((claim) => judgeClaim(facts, claim, now())),
  }
}

function judgeClaim({ world, runs }: Facts, claim: Claim, now: number): string[] {
  const { page, schedule, madeAt, nextRunAt } = claim
  const pausedAt = schedule.periods.find(({ reason, since }) => reason === 'failures' && since >= madeAt)?.since
  const end = Math.min(claim.bindsUntil, claim.seesUntil, pausedAt ?? NEVER, now) - MARGIN_MS
  // A freeze holds a run that is waiting out its spread.
  const startOf = ({ dueAt }: SeenRun): number => world.frozen.overBy(dueAt)
  // One that met such an obstacle after a change had still been let through when it was due.
  const wasLetThrough = ({ state, reason, finishedAt }: SeenRun): boolean =>
    !(state === 'skipped' && FORESEEABLE.includes(reason ?? '') && finishedAt < end + MARGIN_MS)
  const coming = runs.filter(
    (run) => run.schedule === schedule && run.slot !== null && Math.min(run.dueAt, run.finishedAt) > madeAt,
  )
  const first = minBy(coming.filter(wasLetThrough), startOf)
  const [actual, forecast] = [first ? startOf(first) : NEVER, nextRunAt].map((at) => (at < end ? at : NEVER))
  if (actual === forecast || world.recovering.touches(madeAt, Math.min(actual ?? end, end) + MARGIN_MS)) return []
  const subject = `schedule ${world.schedules.indexOf(schedule)}`
  return [
    `at ${timeOf(madeAt)} ${page} gave ${timeOf(nextRunAt)} as the next run of ${subject}, but it was: ${first?.label}`,
  ]
}
