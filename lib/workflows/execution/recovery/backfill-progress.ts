import { groupBy, uniq } from 'es-toolkit'
import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { enforce, inWords, type Refusal } from '@/lib/base/refusal'
import type { Studio } from '@/lib/context/studio'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import { ownedMissionIds, visibleMissionIds, whyNotAsOwnerOrAdmin } from '@/lib/subjects/access/missions'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { audit } from '@/lib/subjects/audit/record'
import { IN_BACKFILL } from '@/lib/subjects/runs/backfill-sql'
import { halt } from '@/lib/subjects/runs/life/attempt'
import type { RunRow } from '@/lib/subjects/runs/row'
import { selectAttemptRows } from '@/lib/subjects/runs/sql'
import { isFinal, isUnsent } from '@/lib/subjects/runs/states'
import { auditOf } from '@/lib/subjects/schedules/notices'
import { allOf } from '@/lib/workflows/history/selection-sql'
import { saveRunChanges } from '../save-changes'
import type { Backfill, listBackfillsSchema } from './schemas'

const MAX_LISTED = 10

interface Member
  extends Pick<
    RunRow,
    'id' | 'agentId' | 'missionId' | 'actorId' | 'requestedBy' | 'state' | 'attemptCount' | 'dueAt'
  > {
  backfillId: string
  scheduleId: string
  scheduleName: string
  slot: Date
}

/** The runs that the actor may read, as an owner or as the one who asked. */
async function readable(tx: Tx, actor: Actor): Promise<Prisma.Sql> {
  const missionIds = await visibleMissionIds(tx, actor)
  return allOf(
    Prisma.sql`"workspaceId" = ${actor.workspaceId}::uuid`,
    missionIds && Prisma.sql`(${anyOf('missionId', missionIds)} OR "actorId" = ${actor.userId})`,
  )
}

async function selectMembers(tx: Tx, actor: Actor, backfillIds: string[]): Promise<Member[]> {
  return tx.$queryRaw`
    SELECT id, "agentId", "missionId", "actorId", "requestedBy", state, "attemptCount", "dueAt", "backfillId",
      "scheduleId", "repeatedSlot" AS slot, (SELECT name FROM schedules WHERE id = "scheduleId") AS "scheduleName"
    FROM runs WHERE ${anyOf('backfillId', backfillIds)} AND ${await readable(tx, actor)}
    ORDER BY "backfillId", slot, id`
}

async function findMembers(tx: Tx, actor: Actor, id: string): Promise<Member[]> {
  const members = await selectMembers(tx, actor, [id])
  if (members.length === 0) throw new StudioError('not_found', 'recovery.errors.noBackfill')
  return members
}

function whyNotCancel(actor: Actor, members: Member[], owned: Set<string>): Refusal {
  const mine = members.every(({ missionId, actorId }) => owned.has(missionId) || (actorId && actorId === actor.userId))
  return whyNotAsOwnerOrAdmin(actor, mine)
}

function view(actor: Actor, members: Member[], owned: Set<string>): Backfill {
  const { backfillId: id, requestedBy, dueAt } = members[0] as Member
  const count = (test: (member: Member) => boolean): number => members.filter(test).length
  const ended = count(({ state }) => isFinal(state))
  const waiting = count(({ state, attemptCount }) => isUnsent(state) && attemptCount === 0)
  const succeeded = count(({ state }) => state === 'succeeded')
  const noneLeft = waiting > 0 ? null : new StudioError('conflict', 'recovery.errors.noneWaiting')
  return {
    ...{ id, requestedBy, requestedAt: dueAt.toISOString() },
    scheduleNames: uniq(members.map(({ scheduleName }) => scheduleName)),
    ...{ jobs: members.length, waiting, running: members.length - waiting - ended },
    ...{ succeeded, unsuccessful: ended - succeeded },
    runs: members.map(({ id, scheduleId, slot, state }) => ({ id, scheduleId, slot: slot.toISOString(), state })),
    blocked: { cancel: inWords(whyNotCancel(actor, members, owned) ?? noneLeft, actor.locale) },
  }
}

export async function getBackfill({ db }: Studio, actor: Actor, { id }: { id: string }): Promise<Backfill> {
  return view(actor, await findMembers(db, actor, id), await ownedMissionIds(db, actor))
}

/** The oldest that are unfinished. */
export async function listBackfills(
  { db }: Studio,
  actor: Actor,
  { scheduleId }: z.output<typeof listBackfillsSchema>,
): Promise<{ items: Backfill[] }> {
  const wanted = allOf(await readable(db, actor), scheduleId && anyOf('scheduleId', [scheduleId]))
  const unfinished = await db.$queryRaw<{ id: string }[]>`
    SELECT DISTINCT "backfillId" AS id FROM runs WHERE open AND ${IN_BACKFILL} AND ${wanted} ORDER BY 1 LIMIT ${MAX_LISTED}`
  if (unfinished.length === 0) return { items: [] }
  const ids = unfinished.map(({ id }) => id)
  const owned = await ownedMissionIds(db, actor)
  const groups = groupBy(await selectMembers(db, actor, ids), ({ backfillId }) => backfillId)
  return { items: Object.values(groups).map((members) => view(actor, members, owned)) }
}

/** Cancels the runs that have not begun. As with a pause, a job under way is left to finish. */
export async function cancelBackfill(studio: Studio, actor: Actor, { id }: { id: string }): Promise<Backfill> {
  await studio.db.$transaction(async (tx) => {
    const members = await findMembers(tx, actor, id)
    enforce(whyNotCancel(actor, members, await ownedMissionIds(tx, actor)))
    await lockAgents(tx, uniq(members.map(({ agentId }) => agentId)))
    const now = studio.clock.now()
    const runs = await selectAttemptRows(tx, uniq(members.map((member) => member.id)))
    const unsent = runs.filter(({ state, haltedBy }) => isUnsent(state) && !haltedBy)
    const changes = unsent.map((run) => ({ run, patch: halt(run, 'stopped', now) }))
    await saveRunChanges(studio, tx, changes, now)

    const cancelled = new Set(changes.flatMap(({ run, patch }) => (patch.state === 'cancelled' ? run.id : [])))
    const bySchedule = groupBy(
      members.filter((member) => cancelled.has(member.id)),
      ({ scheduleId }) => scheduleId,
    )
    const entries = Object.entries(bySchedule).map(([scheduleId, own]) => {
      const schedule = { id: scheduleId, workspaceId: actor.workspaceId, name: own[0]?.scheduleName ?? '' }
      return auditOf(schedule, 'backfill_cancelled', { slots: own.length })
    })
    await audit(tx, actor, now, entries)
  })
  studio.wake()
  return getBackfill(studio, actor, { id })
}
