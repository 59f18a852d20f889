import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { mergeEdit } from '@/lib/base/edit'
import { invalid } from '@/lib/base/errors'
import { enforce } from '@/lib/base/refusal'
import type { pauseTermsSchema } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { audit } from '@/lib/subjects/audit/record'
import { changeSchedules, NOT_PAUSED, pausedFor } from './change'
import { lockSchedule } from './find'
import { auditOf } from './notices'
import type { ScheduleRow } from './row'
import { type ScheduleAccess, whyNotPause, whyNotResume } from './rules'
import type { pauseScheduleSchema, ScheduleView } from './schemas'
import { pauseSchedules } from './stop'
import { CLEAN_RECORD } from './track-record'
import { viewSchedule } from './view'

export interface PauseTerms {
  note?: string
  until?: Date | null
  untilZone?: string | null
}

export function requireEndAhead({ until }: PauseTerms, now: Date): void {
  if (until && until <= now) throw invalid('until', 'errors.untilInPast')
}

type StoredTerms = z.output<typeof pauseTermsSchema>

/**
 * Returns the terms to set, or null for none. The note and the end are merged as one value, so two concurrent edits
 * conflict even if each changes only one of them.
 */
export function mergeTerms(
  name: 'pause' | 'freeze',
  { note, until = null, untilZone }: PauseTerms,
  base: { pause?: StoredTerms; freeze?: StoredTerms } | undefined,
  stored: StoredTerms,
  storedZone: string | null,
): PauseTerms | null {
  const terms = mergeEdit({ [name]: { note: note || null, until } }, base, { [name]: stored })[name]
  if (!terms) return null
  const isRequestedEnd = terms.until?.getTime() === until?.getTime()
  return { note: terms.note ?? undefined, until: terms.until, untilZone: isRequestedEnd ? untilZone : storedZone }
}

/** Studio's own pauses stay as they are. A person's can be given other terms, but only an owner may shorten it. */
export function changesPause({ schedule, owns }: ScheduleAccess, { note, until = null }: PauseTerms): boolean {
  if (schedule.state === 'active') return true
  const { pauseReason, pausedUntil, pauseNote } = schedule
  const shortens = until !== null && (pausedUntil === null || until < pausedUntil)
  const differs = until?.getTime() !== pausedUntil?.getTime() || Boolean(note && note !== pauseNote)
  return pauseReason === 'manual' && differs && (owns || !shortens)
}

export async function storePauses(
  studio: Studio,
  tx: Tx,
  actor: Actor,
  schedules: ScheduleRow[],
  terms: PauseTerms,
  now: Date,
): Promise<void> {
  const { note, until = null, untilZone = null } = terms
  const patch = {
    ...pausedFor('manual', now),
    pausedBy: actor.name,
    pauseNote: note || null,
    pausedUntil: until,
    pausedUntilZone: until && untilZone,
  }
  await pauseSchedules(
    studio,
    tx,
    actor,
    schedules.map((schedule) => ({ schedule, patch })),
    now,
  )
}

/** They carry on from their next slot, with a clean record. */
export async function storeResumptions(
  studio: Studio,
  tx: Tx,
  actor: Actor,
  schedules: ScheduleRow[],
  now: Date,
): Promise<void> {
  const patch = { ...NOT_PAUSED, ...CLEAN_RECORD, withdrawnAt: null, state: 'active' as const, actorId: actor.userId }
  await changeSchedules(
    studio,
    tx,
    schedules.map((schedule) => ({ schedule, patch })),
    now,
  )
  await audit(
    tx,
    actor,
    now,
    schedules.map((schedule) => auditOf(schedule, 'resumed')),
  )
}

export async function pauseSchedule(
  studio: Studio,
  actor: Actor,
  { id, base, ...requested }: z.output<typeof pauseScheduleSchema>,
): Promise<ScheduleView> {
  await studio.db.$transaction(async (tx) => {
    const { access, now } = await lockSchedule(studio, tx, actor, id)
    enforce(whyNotPause(access))
    requireEndAhead(requested, now)
    const { pauseReason, pauseNote: note, pausedUntil: until, pausedUntilZone } = access.schedule
    const terms = mergeTerms(
      'pause',
      requested,
      base,
      pauseReason === 'manual' ? { note, until } : null,
      pausedUntilZone,
    )
    if (terms && changesPause(access, terms)) await storePauses(studio, tx, actor, [access.schedule], terms, now)
  })
  studio.wake()
  return viewSchedule(studio, actor, id)
}

export async function resumeSchedule(studio: Studio, actor: Actor, { id }: { id: string }): Promise<ScheduleView> {
  await studio.db.$transaction(async (tx) => {
    const { access, now } = await lockSchedule(studio, tx, actor, id)
    enforce(whyNotResume(access))
    if (access.schedule.state === 'paused') await storeResumptions(studio, tx, actor, [access.schedule], now)
  })
  studio.wake()
  return viewSchedule(studio, actor, id)
}
