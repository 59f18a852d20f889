import { isEqual, isNotNil, mapValues, pick, pickBy } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import type { JsonObject } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { Agent, Schedule, Tx } from '@/lib/db/client'
import { insertRows, patchRows } from '@/lib/db/rows'
import { type Author, audit } from '@/lib/subjects/audit/record'
import { selectUnsettled } from '@/lib/subjects/runs/sql'
import { isMoved, TIMING_KINDS, type TimingKind } from '@/lib/timing/timing'
import { changeSchedules, NOT_PAUSED, pausedFor, periodOf, storedSlots } from './change'
import { auditOf } from './notices'
import { pinsAfterEdits } from './pinner'
import type { DEFAULT_POLICIES } from './policies'
import { reviseRetries } from './retries'
import type { ScheduleRow } from './row'
import { loadDaysOffForSlots } from './slots'
import { haltRunsOfSchedules, pauseForFailures } from './stop'
import { storeRunChanges } from './store-runs'
import { CLEAN_RECORD } from './track-record'

// These store what has already been authorised and checked. The schedules' agents must be locked.

/** What an owner decides about a schedule. */
export type Terms = Pick<Schedule, 'missionId' | 'name' | TimingKind | 'timezone' | keyof typeof DEFAULT_POLICIES> & {
  input: JsonObject
}

export type Pause = Pick<Schedule, keyof typeof NOT_PAUSED | 'withdrawnAt'>

export interface Draft {
  /** Given when another new schedule must know it. */
  id?: string
  agent: Pick<Agent, 'id' | 'workspaceId' | 'schedulable'>
  terms: Terms
  /** Whether it comes from studio.yaml. */
  declared: boolean
  /** Given when it must start out paused. */
  pause?: Pause
}

export interface Edit {
  /** Its input is needed only by an edit that gives one. */
  schedule: ScheduleRow & Partial<Pick<Schedule, 'input'>>
  terms: Partial<Terms>
}

const UNTROUBLED = { ...CLEAN_RECORD, withdrawnAt: null, failingSince: null, inputProblem: null, upstreamProblem: null }

/** A schedule whose agent is not schedulable waits for it as `awaiting_agent`. */
export async function insertSchedules(tx: Tx, author: Author, drafts: Draft[], now: Date): Promise<Schedule[]> {
  const daysOff = await loadDaysOffForSlots(
    tx,
    drafts.map(({ terms }) => terms),
  )
  const schedules = drafts.map(({ id = newId(), agent, terms, declared, pause }) => {
    const schedule: Schedule = {
      ...(terms as Pick<Schedule, keyof Terms>),
      ...NOT_PAUSED,
      ...UNTROUBLED,
      id,
      workspaceId: agent.workspaceId,
      agentId: agent.id,
      declared,
      actorId: author.userId,
      createdAt: now,
      updatedAt: now,
      deletedAt: null,
      revision: 1,
      state: 'active',
      nextSlotAt: null,
      plannedSlotAt: null,
      onlySlotAt: null,
      pinnedDays: [],
      ...(!agent.schedulable && pausedFor('awaiting_agent', now)),
      ...(pause && { ...pause, state: 'paused' }),
    }
    return { ...schedule, ...storedSlots(schedule, daysOff, now) }
  })
  await insertRows(tx, 'schedules', schedules)
  await insertRows(
    tx,
    'schedule_periods',
    schedules.map((schedule) => periodOf(schedule, now)),
  )
  await audit(
    tx,
    author,
    now,
    schedules.map((schedule) =>
      auditOf(schedule, 'created', {
        ...pickBy(pick(schedule, [...TIMING_KINDS, 'timezone', 'deliver', 'retry']), isNotNil),
        ...(isMoved(schedule) && pick(schedule, ['onDayOff'])),
      }),
    ),
  )
  return schedules
}

/** The terms that differ from the stored ones. */
export function changedTerms({ schedule, terms }: Edit): Partial<Terms> {
  return pickBy(terms, (value, name) => value !== undefined && !isEqual(value, schedule[name]))
}

/** Whether an edit gives an ended schedule a future: a later end, or another time than the one that it ran at. */
export function reopens(edit: Edit, now: Date): boolean {
  const terms = changedTerms(edit)
  const { state, endsAt, at } = { ...edit.schedule, ...terms }
  const movesEnd = terms.endsAt !== undefined || terms.at !== undefined
  return state === 'ended' && movesEnd && [endsAt, at].every((end) => !end || end > now)
}

/** Never undoes a pause. An edit that changes nothing writes nothing. */
export async function editSchedules(studio: Studio, tx: Tx, author: Author, edits: Edit[], now: Date): Promise<void> {
  const effective = edits
    .map((edit) => ({ schedule: edit.schedule, terms: changedTerms(edit) }))
    .filter(({ terms }) => Object.keys(terms).length > 0)
  const pins = await pinsAfterEdits(tx, effective, now)
  const changes = effective.map(({ schedule, terms }) => {
    const patch: Partial<Schedule> = {
      ...(terms as Partial<Schedule>),
      actorId: author.userId ?? schedule.actorId,
      pinnedDays: pins.get(schedule.id) ?? schedule.pinnedDays,
      ...(terms.input && { inputProblem: null }),
      ...(terms.after !== undefined && { upstreamProblem: null }),
      // It may have been paused when it ended, so it does not start again by itself.
      ...(reopens({ schedule, terms }, now) && { ...pausedFor('manual', now), pausedBy: author.name }),
    }
    return { schedule, patch }
  })
  await changeSchedules(studio, tx, changes, now)
  await refreshWaitingInputs(tx, effective)
  await audit(
    tx,
    author,
    now,
    effective.map(({ schedule, terms }) =>
      auditOf(
        schedule,
        'edited',
        // Inputs may be large or private, so the log says only that they changed.
        mapValues(terms, (to, name) => (name === 'input' ? {} : { from: schedule[name], to })),
      ),
    ),
  )
  const editedIds = effective.map(({ schedule }) => schedule.id)
  const failingIds = await storeRunChanges(studio, tx, await reviseRetries(tx, editedIds, now), now)
  await pauseForFailures(studio, tx, failingIds, now)
}

/**
 * A run's input is fixed by its first claim, or once somebody has been asked to approve it. A new input brings the
 * schedule's mission with it, or it could name the secrets of a mission that the schedule has left.
 */
async function refreshWaitingInputs(tx: Tx, edits: Edit[]): Promise<void> {
  const inputs = new Map(
    edits.flatMap(({ schedule, terms: { input, missionId = schedule.missionId } }) =>
      input ? [[schedule.id, { input, missionId }]] : [],
    ),
  )
  if (inputs.size === 0) return
  const runs = await selectUnsettled(tx, 'scheduleId', [...inputs.keys()])
  await patchRows(
    tx,
    'runs',
    runs
      .filter((run) => run.attemptCount === 0 && !run.approved && run.state !== 'pending_approval')
      .map((run) => ({ id: run.id, ...inputs.get(run.scheduleId ?? '') })),
  )
}

/** Marks the schedules as deleted, which stops them for good. Their rows and past runs are kept. */
export async function removeSchedules(
  studio: Studio,
  tx: Tx,
  author: Author,
  schedules: ScheduleRow[],
  now: Date,
): Promise<void> {
  const patch = { ...NOT_PAUSED, state: 'ended' as const, deletedAt: now }
  await changeSchedules(
    studio,
    tx,
    schedules.map((schedule) => ({ schedule, patch })),
    now,
  )
  await haltRunsOfSchedules(studio, tx, schedules, 'deleted', now)
  await audit(
    tx,
    author,
    now,
    schedules.map((schedule) => auditOf(schedule, 'deleted')),
  )
}
