import { groupBy, keyBy } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import { later } from '@/lib/base/time'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf, insertRows, patchRows } from '@/lib/db/rows'
import type { JobRequest } from '@/lib/protocol/requests'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { audit, type Change, ENGINE } from '@/lib/subjects/audit/record'
import type { Asked, RunChange, StartRow } from '../row'
import { alertOfChanges, alertOfWait } from './alerts'
import {
  afterRestore,
  compareRequests,
  nextCheckOfOpen,
  type RequestPolicy,
  STALE_REPORT_MS,
  timesOf,
  unlist,
} from './life'
import { type RequestChange, type RequestHead, type RequestPatch, selectRequestHeads } from './row'
import { summarize } from './summary'

// The runs' agents must be locked.

const NOTHING: Asked = { requests: [], deadline: null }

/** Opens the requests that these changes bring, and withdraws those that their jobs no longer ask for. */
export async function followRequests(tx: Tx, changes: RunChange[], now: Date): Promise<void> {
  const asking = changes.flatMap((change) => {
    const asked = askedAfter(change)
    return asked ? { run: change.run, ...asked } : []
  })
  if (asking.length === 0) return
  const runIds = asking.map(({ run }) => run.id)
  const stored = await selectRecentRequests(tx, runIds, now)
  const storedByRun = groupBy(stored, ({ runId }) => runId)
  const compared = asking.map((each) => ({
    ...each,
    ...compareRequests(storedByRun[each.run.id] ?? [], each.requests, each.stepKeys),
  }))
  const unlisted = compared.flatMap(({ gone }) => gone.map((request) => ({ request, patch: unlist(request, now) })))
  await patchRequests(tx, unlisted, now)

  const adding = compared.filter(({ added }) => added.length > 0)
  const policies = await loadPolicies(tx, adding)
  const rows = adding.flatMap(({ run, deadline, added }) =>
    added.map((request) => newRequest(run, request, policies[run.agentId] as RequestPolicy, deadline, now)),
  )
  await insertRows(tx, 'run_requests', await Promise.all(rows))
  // A run's first request is announced with the beginning of its wait.
  const askingAgain = adding.filter(({ run }) => run.reason === 'awaiting' && storedByRun[run.id])
  await raiseAlerts(
    tx,
    now,
    askingAgain.map(({ run }) => alertOfWait('job_awaiting', run)),
  )
  await updateWaits(tx, runIds)
}

/** The requests that their jobs list, and those that they have only just stopped listing. It needs no lock. */
export function selectRecentRequests(tx: Tx, runIds: string[], now: Date): Promise<RequestHead[]> {
  const since = later(now, -STALE_REPORT_MS)
  return selectRequestHeads(tx, Prisma.sql`${anyOf('runId', runIds)} AND coalesce("unlistedAt" > ${since}, true)`)
}

/** Stores decisions about requests, and what their runs then wait for. */
export async function storeRequestChanges(tx: Tx, changes: RequestChange[], now: Date): Promise<void> {
  if (changes.length === 0) return
  await patchRequests(tx, changes, now)
  await updateWaits(
    tx,
    changes.map(({ request }) => request.runId),
  )
}

/** Call it in the transaction that restores a backup. A built-in job does not go on there, so nobody is asked again. */
export async function reopenRestoredRequests(tx: Tx, now: Date): Promise<void> {
  const unsettled = await selectRequestHeads(
    tx,
    Prisma.sql`"unlistedAt" IS NULL AND (state = 'open' OR delivery = 'pending')
      AND "runId" NOT IN (SELECT "runId" FROM builtin_jobs)`,
  )
  const changes = unsettled.map((request) => ({ request, patch: afterRestore(request) }))
  await storeRequestChanges(tx, changes, now)
}

/** What the job asks for once the change is stored, or undefined if that stays as it is. */
function askedAfter({ run, patch }: RunChange): Asked | undefined {
  const over = patch.open === false || Boolean(patch.stopReason)
  // One change may join several reports, of which the last says that the job has gone on.
  if (patch.asked && !over && patch.reason !== null) return patch.asked
  const mayHaveRequests = run.reason === 'awaiting' || Boolean(run.suspendedAt || run.suspendedSeconds)
  const wentOn = run.reason === 'awaiting' && patch.reason === null
  return mayHaveRequests && (over || wentOn) ? NOTHING : undefined
}

async function loadPolicies(tx: Tx, asking: { run: StartRow }[]): Promise<Record<string, RequestPolicy>> {
  if (asking.length === 0) return {}
  const agents = await tx.agent.findMany({
    where: { id: { in: asking.map(({ run }) => run.agentId) } },
    select: { id: true, approvalExpirySeconds: true, approvalEscalateSeconds: true },
  })
  return keyBy(agents, ({ id }) => id)
}

async function newRequest(
  { id: runId, workspaceId, agentId, missionId }: StartRow,
  { key, ...content }: JobRequest,
  policy: RequestPolicy,
  deadline: Date | null,
  now: Date,
): Promise<RequestPatch & { id: string }> {
  const times = timesOf(policy, deadline, now)
  return {
    id: newId(),
    runId,
    workspaceId,
    agentId,
    missionId,
    key,
    kind: content.kind,
    state: 'open',
    ...(await summarize(content)),
    content: JSON.stringify(content),
    createdAt: now,
    ...times,
    checkAt: nextCheckOfOpen(times),
  }
}

async function patchRequests(tx: Tx, changes: RequestChange[], now: Date): Promise<void> {
  await patchRows(
    tx,
    'run_requests',
    changes.map(({ request: { id }, patch }) => ({ ...patch, id })),
  )
  const byStudio = changes.flatMap(({ request, patch: { state, escalated } }) => {
    const verb = state === 'expired' || state === 'withdrawn' ? state : escalated && 'escalated'
    return verb ? auditOfRequest(request, verb) : []
  })
  await audit(tx, ENGINE, now, byStudio)
  await alertOfChanges(tx, changes, now)
}

/** Its subject is the run, so that the run's audit trail is whole. */
export function auditOfRequest(
  { id, runId, workspaceId, kind, title }: RequestHead,
  verb: Exclude<RequestHead['state'], 'open'> | 'escalated',
  details?: Change['details'],
): Change {
  const action = `run.request_${verb}` as const
  return { workspaceId, action, subjectId: runId, subjectName: title, details: { requestId: id, kind, ...details } }
}

/** Each run names its oldest open request. A suspended one that has none left gets in line for a place. */
async function updateWaits(tx: Tx, runIds: string[]): Promise<void> {
  await tx.$executeRaw`
    UPDATE runs SET "waitsFor" = waits.request, reason = waits.reason
    FROM (
      SELECT id, request, CASE WHEN "suspendedAt" IS NULL OR NOT open THEN reason
        WHEN request IS NULL THEN 'resuming' ELSE 'awaiting' END AS reason
      FROM runs LEFT JOIN LATERAL (
        SELECT jsonb_build_object('kind', kind, 'title', title) AS request FROM run_requests
        WHERE "runId" = runs.id AND state = 'open' ORDER BY id LIMIT 1) oldest ON true
      WHERE ${anyOf('id', runIds)}) waits
    WHERE runs.id = waits.id AND (runs."waitsFor", runs.reason) IS DISTINCT FROM (waits.request, waits.reason)`
}
