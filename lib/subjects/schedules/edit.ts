import { omitBy, pick } from 'es-toolkit'
import { type Actor, requireWriter } from '@/lib/base/actor'
import { mergeEdit } from '@/lib/base/edit'
import { invalid } from '@/lib/base/errors'
import { enforce } from '@/lib/base/refusal'
import type { JsonObject } from '@/lib/base/schemas'
import type { Commit } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import type { Agent, Schedule, Tx } from '@/lib/db/client'
import { accessToMission, findMission, ownsMission, whyNotAsOwner, whyNotInUse } from '@/lib/subjects/access/missions'
import { findAgent, findAndLockAgent } from '@/lib/subjects/agents/find'
import { requireUsableSecrets } from '@/lib/subjects/secrets/usable'
import { readTiming } from '@/lib/timing/read'
import { requireInputFor } from './accepted-input'
import { lockCalendars } from './calendar-sql'
import { addedWebhookIds, requireUsableWebhooks } from './deliver-rules'
import { deliverOf, mergeDeliver } from './deliver-schemas'
import { checkNewTiming, editTiming } from './edit-timing'
import { accessToSchedules, findSchedule, lockSchedule } from './find'
import { whyNotIncludePreviousResult } from './input-check'
import { DEFAULT_POLICIES } from './policies'
import { withInput } from './row'
import { type ScheduleAccess, whyNotCreate, whyNotDelete, whyNotEdit } from './rules'
import { type CreateSchedule, MAX_CALENDARS_PER_SCHEDULE, type ScheduleView, type UpdateSchedule } from './schemas'
import { changedTerms, editSchedules, insertSchedules, removeSchedules, type Terms } from './store'
import { requireUpstream } from './upstream'
import { viewSchedule } from './view'

export async function createSchedule(
  studio: Studio,
  actor: Actor,
  request: CreateSchedule,
  commit: Commit,
): Promise<ScheduleView> {
  const { db, clock } = studio
  const { agent: slug, missionId, ...fields } = request
  requireWriter(actor)
  await findMission(db, actor, missionId, 'missionId')
  const mission = await accessToMission(db, actor, missionId)
  const agent = await findAgent(db, actor, slug)
  enforce(whyNotCreate({ actor, agent, ...mission }))
  const terms = await readNewTerms(studio, actor, agent, missionId, fields)

  const created = await commit(async (tx) =>
    addSchedule(tx, actor, await findAndLockAgent(tx, actor, slug), terms, clock.now()),
  )
  studio.wake()
  return viewSchedule(studio, actor, created.id)
}

/** Checks what a new schedule asks for. It may call the agent, so never use it in a transaction. */
export async function readNewTerms(
  studio: Studio,
  actor: Actor,
  agent: Agent,
  missionId: string,
  { input = {}, name, ...policies }: Omit<CreateSchedule, 'agent' | 'missionId'>,
): Promise<Terms> {
  const { db, clock } = studio
  const given = omitBy(policies, (value) => value === undefined)
  const terms: Terms = {
    ...DEFAULT_POLICIES,
    ...given,
    ...readTiming(policies, clock.now()),
    missionId,
    name,
    input,
  }
  await checkNewTiming(db, terms, clock.now())
  enforce(whyNotIncludePreviousResult(agent, terms))
  await requireInputFor(studio, actor, agent, missionId, input)
  return terms
}

/** Stores the schedule that `readNewTerms` checked. The agent must be locked. */
export async function addSchedule(tx: Tx, actor: Actor, agent: Agent, terms: Terms, now: Date): Promise<Schedule> {
  enforce(whyNotCreate({ actor, agent, ...(await accessToMission(tx, actor, terms.missionId)) }))
  await requireCalendars(tx, actor, terms.calendarIds)
  if (terms.after) await requireUpstream(tx, actor, terms.after)
  await requireUsableWebhooks(tx, actor, terms.missionId, addedWebhookIds(terms))
  const [schedule] = await insertSchedules(tx, actor, [{ agent, terms, declared: false }], now)
  return schedule as Schedule
}

export async function updateSchedule(studio: Studio, actor: Actor, request: UpdateSchedule): Promise<ScheduleView> {
  const { db } = studio
  const { id, agent: slug, base, deliver, ...edit } = request
  const editOf = (stored: Schedule): typeof edit =>
    mergeEdit(edit, base, stored, { calendarIds: MAX_CALENDARS_PER_SCHEDULE })
  const [before] = (await accessToSchedules(db, actor, [await findSchedule(db, actor, id)])) as [
    ScheduleAccess<Schedule>,
  ]
  enforce(whyNotEdit(before))
  if (slug !== undefined && slug !== before.agent.slug) throw invalid('agent', 'errors.agentIsFixed')

  const { missionId, input } = changedTerms({
    schedule: before.schedule,
    terms: pick(editOf(before.schedule), ['missionId', 'input']),
  })
  if (missionId) {
    await findMission(db, actor, missionId, 'missionId')
    enforce(whyNotAsOwner(actor, await ownsMission(db, actor, missionId)))
  }
  if (input) {
    const agent = await findAgent(db, actor, before.agent.slug)
    await requireInputFor(studio, actor, agent, missionId ?? before.schedule.missionId, input)
  }

  await db.$transaction(async (tx) => {
    const { access, now } = await lockSchedule(studio, tx, actor, id)
    enforce(whyNotEdit(access))
    const schedule = await withInput(tx, access.schedule)
    const { timezone, ...rest } = editOf(schedule)
    const timing = await editTiming(tx, actor, schedule, { ...rest, timezone }, now)
    const merged = mergeDeliver(deliver, base?.deliver, deliverOf(schedule))
    const terms = changedTerms({ schedule, terms: { ...rest, ...timing, deliver: merged } })
    if (terms.missionId) enforce(whyNotInUse(await accessToMission(tx, actor, terms.missionId)))
    if (terms.includePreviousResult)
      enforce(whyNotIncludePreviousResult(await findAgent(tx, actor, access.agent.slug), terms))
    // A schedule that moves takes the secrets of its new mission, and none of the old one's go with it.
    if (terms.missionId || terms.input) {
      const written = (terms.input ?? schedule.input) as JsonObject
      const agent = await findAgent(tx, actor, access.agent.slug)
      await requireUsableSecrets(tx, actor, agent, terms.missionId ?? schedule.missionId, written)
    }
    await requireCalendars(tx, actor, terms.calendarIds ?? [])
    await requireUsableWebhooks(tx, actor, terms.missionId ?? schedule.missionId, addedWebhookIds(terms, schedule))
    await editSchedules(studio, tx, actor, [{ schedule, terms }], now)
  })
  studio.wake()
  return viewSchedule(studio, actor, id)
}

export async function deleteSchedule(studio: Studio, actor: Actor, { id }: { id: string }): Promise<ScheduleView> {
  await studio.db.$transaction(async (tx) => {
    const { access, now } = await lockSchedule(studio, tx, actor, id)
    enforce(whyNotDelete(access))
    await removeSchedules(studio, tx, actor, [access.schedule], now)
  })
  return viewSchedule(studio, actor, id)
}

async function requireCalendars(tx: Tx, { workspaceId }: Actor, ids: string[]): Promise<void> {
  if (ids.length > 0 && (await lockCalendars(tx, workspaceId, ids)) < new Set(ids).size) {
    throw invalid('calendarIds', 'errors.noCalendar')
  }
}
