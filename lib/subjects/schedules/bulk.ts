import { countBy, difference, minBy, partition, sumBy } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, requireWriter } from '@/lib/base/actor'
import type { Refusal } from '@/lib/base/refusal'
import { toIso } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf, selectRows } from '@/lib/db/rows'
import type { RunRow } from '@/lib/subjects/runs/row'
import { isAdmitted, isWaiting } from '@/lib/subjects/runs/states'
import { pauseStepSize, SCHEDULES_PER_STEP, selectTargets, type Target } from './bulk-steps'
import { loadConditions } from './conditions'
import { lockSchedules, unknownSchedule, visibleTo } from './find'
import { matching } from './list'
import { changesPause, requireEndAhead, storePauses, storeResumptions } from './pause'
import type { ScheduleRow } from './row'
import { type ScheduleAccess, whyNotPause, whyNotResume } from './rules'
import type { BulkResult, pauseManySchema, resumeManySchema } from './schemas'
import { nextRunOf } from './upcoming'

type Request = z.output<typeof resumeManySchema>

type Foreseen = Partial<Pick<BulkResult, 'waitingRunsCancelled' | 'runningJobs' | 'firstRunAt'>>

interface Step extends Foreseen, Pick<BulkResult, 'changed' | 'alreadySo'> {
  found: number
  refusals: NonNullable<Refusal>[]
}

interface Action {
  stepSize(left: Target[], now: Date): number
  isAlreadySo(access: ScheduleAccess): boolean
  whyNot(access: ScheduleAccess): Refusal
  foresee(tx: Tx, schedules: ScheduleRow[], now: Date): Promise<Foreseen>
  store(tx: Tx, schedules: ScheduleRow[], now: Date): Promise<void>
}

export async function pauseMany(
  studio: Studio,
  actor: Actor,
  request: z.output<typeof pauseManySchema>,
): Promise<BulkResult> {
  requireWriter(actor)
  requireEndAhead(request, studio.clock.now())
  return changeMany(studio, actor, request, {
    stepSize: pauseStepSize,
    // An existing pause may be somebody else's, so a bulk pause can prolong it, but never shorten or reword it.
    isAlreadySo: (access) =>
      access.schedule.state === 'paused' && !changesPause({ ...access, owns: false }, { until: request.until }),
    whyNot: whyNotPause,
    async foresee(tx, schedules) {
      const ids = schedules.map(({ id }) => id)
      const runs = await selectRows<Pick<RunRow, 'state' | 'origin' | 'tryNumber' | 'backfillId'>>(
        tx,
        'runs',
        ['state', 'origin', 'tryNumber', 'backfillId'],
        Prisma.sql`open AND ${anyOf('scheduleId', ids)}`,
      )
      return {
        waitingRunsCancelled: runs.filter(({ state, origin, tryNumber, backfillId }) =>
          state === 'planned' ? tryNumber > 1 : isWaiting(state) && (origin === 'schedule' || backfillId),
        ).length,
        runningJobs: runs.filter(({ state }) => isAdmitted(state)).length,
      }
    },
    store: (tx, schedules, now) => storePauses(studio, tx, actor, schedules, request, now),
  })
}

export async function resumeMany(studio: Studio, actor: Actor, request: Request): Promise<BulkResult> {
  requireWriter(actor)
  return changeMany(studio, actor, request, {
    stepSize: () => SCHEDULES_PER_STEP,
    isAlreadySo: ({ schedule }) => schedule.state === 'active',
    whyNot: whyNotResume,
    async foresee(tx, schedules, now) {
      const conditions = await loadConditions(studio, tx, schedules, now)
      const runs = schedules.flatMap((schedule) => nextRunOf({ ...schedule, state: 'active' }, conditions, now) ?? [])
      return { firstRunAt: toIso(minBy(runs, ({ startAt }) => startAt.getTime())?.startAt) }
    },
    store: (tx, schedules, now) => storeResumptions(studio, tx, actor, schedules, now),
  })
}

/**
 * Each step is a transaction of its own. If the node dies midway, the caller gets no answer, and the same request
 * again changes the rest.
 */
async function changeMany(
  studio: Studio,
  actor: Actor,
  { which: asked, except, dryRun }: Request,
  action: Action,
): Promise<BulkResult> {
  const { db, clock } = studio
  const which = Array.isArray(asked) ? difference(asked, except) : asked
  const where = Array.isArray(which)
    ? { ...visibleTo(actor), id: { in: which } }
    : { ...matching(actor, which), id: { notIn: except } }
  const left = await selectTargets(db, actor.workspaceId, where)
  const steps: Step[] = []

  async function takeStep(tx: Tx, ids: string[]): Promise<Step> {
    const { accesses, now } = await lockSchedules(studio, tx, actor, { id: { in: ids } })
    const [alreadySo, others] = partition(accesses, action.isAlreadySo)
    const checked = others.map((access) => ({ schedule: access.schedule, refusal: action.whyNot(access) }))
    const schedules = checked.flatMap(({ schedule, refusal }) => (refusal ? [] : schedule))
    const refusals = checked.flatMap(({ refusal }) => refusal ?? [])
    const foreseen = await action.foresee(tx, schedules, now)
    if (!dryRun) await action.store(tx, schedules, now)
    return { found: accesses.length, changed: schedules.length, alreadySo: alreadySo.length, refusals, ...foreseen }
  }

  while (left.length > 0) {
    // A dry run pauses nothing, so it need not take all the imminent schedules in one step.
    const size = dryRun ? SCHEDULES_PER_STEP : action.stepSize(left, clock.now())
    const ids = left.splice(0, size).map(({ id }) => id)
    steps.push(await db.$transaction((tx) => takeStep(tx, ids)))
    studio.wake()
  }
  return addUp(steps, which, actor)
}

function addUp(steps: Step[], which: Request['which'], { locale }: Actor): BulkResult {
  const total = (name: Exclude<keyof Step, 'refusals' | 'firstRunAt'>): number =>
    sumBy(steps, (step) => step[name] ?? 0)
  const refusals = countBy(
    steps.flatMap((step) => step.refusals),
    (refusal) => refusal.toBody(locale).message,
  )
  const unknown = Array.isArray(which) ? new Set(which).size - total('found') : 0
  if (unknown > 0) refusals[unknownSchedule().toBody(locale).message] = unknown
  return {
    changed: total('changed'),
    alreadySo: total('alreadySo'),
    refused: Object.entries(refusals).map(([message, count]) => ({ message, count })),
    waitingRunsCancelled: total('waitingRunsCancelled'),
    runningJobs: total('runningJobs'),
    firstRunAt: steps.flatMap(({ firstRunAt }) => firstRunAt ?? []).sort()[0] ?? null,
  }
}
