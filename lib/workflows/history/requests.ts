import { groupBy } from 'es-toolkit'
import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { DAY, later } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import { type RequestHead, type RequestRow, selectRequestHeads, selectRequests } from '@/lib/subjects/runs/requests/row'
import type { byRequestIdSchema, DecisionView, RequestView } from '@/lib/subjects/runs/requests/schemas'
import { summarizeRequest, viewRequest } from '@/lib/subjects/runs/requests/view'
import type { ListedRow } from '@/lib/subjects/runs/row'
import type { RunAccess } from '@/lib/subjects/runs/rules'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { selectionOf } from './filter'
import { accessToRuns, findRun } from './find'
import { askedForSql, inOwnMissionsSql } from './selection-sql'

const MOST_SETTLED_OF_RUN = 50
const MOST_DECISIONS = 30
const DECISIONS_SINCE_MS = 7 * DAY

export async function findRequest(tx: Tx, runId: string, id: string): Promise<RequestRow> {
  const [request] = await selectRequests(tx, Prisma.sql`id = ${id}::uuid AND "runId" = ${runId}::uuid`)
  if (!request) throw new StudioError('not_found', 'approvals.errors.noRequest', { field: 'requestId' })
  return request
}

export async function getRunRequest(
  studio: Studio,
  actor: Actor,
  { id, requestId }: z.output<typeof byRequestIdSchema>,
): Promise<RequestView> {
  const access = await findRun(studio, studio.db, actor, id)
  return viewRequest(access, await findRequest(studio.db, id, requestId), studio.clock.now())
}

/** The open requests of these runs, oldest first, by run id. */
export async function loadOpenRequests(tx: Tx, runs: ListedRow[]): Promise<Record<string, RequestHead[]>> {
  const ids = runs.flatMap(({ id, open, waitsFor }) => (open && waitsFor ? id : []))
  if (ids.length === 0) return {}
  const open = await selectRequestHeads(tx, Prisma.sql`${anyOf('runId', ids)} AND state = 'open' ORDER BY id`)
  return groupBy(open, ({ runId }) => runId)
}

export async function viewRequestsOf(
  studio: Studio,
  actor: Actor,
  run: ListedRow,
): Promise<Pick<RunDetail, 'requests' | 'settledRequests'>> {
  const { db, clock } = studio
  const ofRun = Prisma.sql`"runId" = ${run.id}::uuid`
  // A request that was opened since the run was read would contradict it, and is left to the next read.
  const open = run.waitsFor ? await selectRequests(db, Prisma.sql`${ofRun} AND state = 'open' ORDER BY id`) : []
  const settled = await selectRequestHeads(
    db,
    Prisma.sql`${ofRun} AND state <> 'open' ORDER BY id DESC LIMIT ${MOST_SETTLED_OF_RUN}`,
  )
  if (open.length + settled.length === 0) return { requests: [], settledRequests: [] }
  const [access] = (await accessToRuns(studio, db, actor, [run])) as [RunAccess]
  const now = clock.now()
  // One that was settled between the two reads is in both.
  const stillOpen = open.filter(({ id }) => !settled.some((each) => each.id === id))
  return {
    requests: stillOpen.map((request) => viewRequest(access, request, now)),
    settledRequests: settled.reverse().map((request) => summarizeRequest(access, request, now)),
  }
}

/** The latest approvals of whole runs and the latest requests that were settled, in any way, newest first. */
export async function listDecisions(studio: Studio, actor: Actor): Promise<{ items: DecisionView[] }> {
  const selection = await selectionOf(studio, actor, {})
  const since = later(studio.clock.now(), -DECISIONS_SINCE_MS)
  const inWorkspace = Prisma.sql`"workspaceId" = ${actor.workspaceId}::uuid`
  const visible = Prisma.sql`(${inOwnMissionsSql(selection)} OR ${askedForSql(selection)})`
  const ofRun = Prisma.sql`id AS "runId", NULL::uuid, 'run', '', NULL, NULL`
  const rows = await studio.db.$queryRaw<(Omit<DecisionView, 'settledAt'> & { settledAt: Date })[]>`
    SELECT decided.*, coalesce(schedules.name, agents."displayName") AS name FROM (
      (SELECT "runId", id AS "requestId", kind::text, title, preview, delivery::text, state::text, "answeredBy", note,
          "settledAt"
        FROM run_requests WHERE ${inWorkspace} AND state <> 'open' AND "settledAt" > ${since}
          AND (SELECT ${visible} FROM runs WHERE id = "runId")
        ORDER BY "settledAt" DESC, id DESC LIMIT ${MOST_DECISIONS})
      UNION ALL
      (SELECT ${ofRun}, CASE WHEN approved THEN 'approved' ELSE 'rejected' END, "reviewedBy", "reviewNote", "reviewedAt"
        FROM runs WHERE ${inWorkspace} AND "reviewedAt" > ${since} AND ${visible}
        ORDER BY "reviewedAt" DESC, id DESC LIMIT ${MOST_DECISIONS})
      UNION ALL
      (SELECT ${ofRun}, 'expired', NULL, NULL, "finishedAt"
        FROM runs WHERE ${inWorkspace} AND reason = 'approval_expired' AND "finishedAt" > ${since} AND ${visible}
        ORDER BY "finishedAt" DESC, id DESC LIMIT ${MOST_DECISIONS})
    ) decided
    JOIN runs ON runs.id = "runId" JOIN agents ON agents.id = "agentId" LEFT JOIN schedules ON schedules.id = "scheduleId"
    ORDER BY "settledAt" DESC, "requestId" DESC, "runId" DESC LIMIT ${MOST_DECISIONS}`
  return { items: rows.map((row) => ({ ...row, settledAt: row.settledAt.toISOString() })) }
}
