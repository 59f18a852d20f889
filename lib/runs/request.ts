import { createHash } from 'node:crypto'
import { v7 as newId } from 'uuid'
import { audit } from '@/lib/audit/record'
import type { Actor } from '@/lib/core/actor'
import { StudioError } from '@/lib/core/errors'
import { say } from '@/lib/core/phrase'
import type { Studio } from '@/lib/core/studio'
import { later, MINUTE, SECOND } from '@/lib/core/time'
import type { Tx } from '@/lib/db/client'
import { lockCaller } from '@/lib/db/sql/admission'
import { insertRows } from '@/lib/db/sql/rows'
import { saveRunChanges } from '@/lib/engine/changes'
import type { Gate } from '@/lib/limits/admission'
import { budgetResetsAt } from '@/lib/limits/budget'
import { openGates } from '@/lib/limits/gates'
import { auditOfRun } from './control'
import type { RunPatch, RunRow, StartRow } from './row'
import type { StartResult } from './schemas'
import { isWaiting } from './states'

/** Of one agent, queued or awaiting approval. */
export const MAX_WAITING_MANUAL_RUNS = 1000

/** What is to run. `name` is what the audit log calls it. */
export type Order = Pick<RunRow, 'agentId' | 'missionId' | 'scheduleId' | 'input' | 'timeoutSeconds'> &
  Partial<Pick<RunRow, 'retryOfId'>> & { name: string }

interface Request {
  idempotencyKey?: string
  /** What was asked, to tell a repeat from another request under the same key. */
  asked: unknown[]
}

const UNSCHEDULED = {
  origin: 'manual',
  state: 'planned',
  reason: null,
  open: true,
  scheduledFor: null,
  nextDueAt: null,
  backlog: false,
  overlap: null,
  missed: null,
  catchUpSeconds: null,
  approved: false,
  checkAt: null,
  deliveryId: null,
} satisfies Partial<StartRow>

/** A person's or a program's start. `authorise` checks their permission and locks the agent. A refusal stores nothing. */
export async function requestRun(
  studio: Studio,
  actor: Actor,
  { idempotencyKey: requestKey, asked }: Request,
  authorise: (tx: Tx) => Promise<Order>,
): Promise<StartResult> {
  const { workspaceId, userId: actorId } = actor
  const requestHash = requestKey && createHash('sha256').update(JSON.stringify(asked)).digest('base64url')
  const result = await studio.db.$transaction(async (tx) => {
    await lockCaller(tx, workspaceId, actorId)
    const earlier = requestKey && (await tx.run.findFirst({ where: { workspaceId, actorId, requestKey } }))
    if (earlier && earlier.requestHash !== requestHash) throw new StudioError('conflict', 'errors.keyReused')
    if (earlier) return resultOf(actor, earlier as unknown as RunRow)

    const { name, ...order } = await authorise(tx)
    const now = studio.clock.now()
    await requireCallerRate(studio, tx, actor, now)
    const run = { ...UNSCHEDULED, ...order, id: newId(), workspaceId, actorId, dueAt: now }
    const gates = await openGates(studio, tx, [run], now)
    const patch = gates.consider(run)
    requireAdmitted(patch, gates.of(run.agentId), now)
    gates.take(run, patch)

    await insertRows(tx, 'runs', [{ ...run, requestedBy: actor.name, requestKey, requestHash }])
    await saveRunChanges(studio, tx, [{ run, patch, deliverAt: patch.state === 'starting' ? now : undefined }], now)
    await gates.save()
    await audit(tx, actor, now, [auditOfRun(run, name, 'requested')])
    return resultOf(actor, { admittedAt: null, ...run, ...patch })
  })
  studio.nudge()
  return result
}

function resultOf({ locale }: Actor, run: Pick<RunRow, 'id' | 'state' | 'reason' | 'admittedAt'>): StartResult {
  const status = run.admittedAt ? 'started' : run.state === 'pending_approval' ? run.state : 'queued'
  const cause = run.admittedAt || !run.reason ? '' : ` ${say(locale, `reasons.sentence.${run.reason}`)}`
  return { status, runId: run.id, message: say(locale, `reasons.start.${status}`) + cause }
}

async function requireCallerRate({ settings }: Studio, tx: Tx, actor: Actor, now: Date): Promise<void> {
  const { workspaceId, userId: actorId, role } = actor
  const most = settings.startsPerMinute[role === 'admin' ? 'admin' : 'member']
  const oldestCounted = await tx.run.findFirst({
    where: { workspaceId, origin: 'manual', actorId, dueAt: { gt: later(now, -MINUTE), lte: later(now, MINUTE) } },
    orderBy: { dueAt: 'desc' },
    skip: most - 1,
    select: { dueAt: true },
  })
  if (!oldestCounted) return
  const seconds = secondsUntil(later(oldestCounted.dueAt, MINUTE), now)
  throw new StudioError('rate_limited', 'errors.startRate', { values: { most, seconds }, retryAfterSeconds: seconds })
}

/** What would skip a slot refuses a caller. */
function requireAdmitted({ state = 'planned', reason, open }: RunPatch, gate: Gate, now: Date): void {
  if (isWaiting(state) && gate.waitingManual >= MAX_WAITING_MANUAL_RUNS) {
    const values = { most: MAX_WAITING_MANUAL_RUNS }
    throw new StudioError('queue_full', 'errors.queueFull', { values, retryAfterSeconds: MINUTE / SECOND })
  }
  if (open !== false) return
  if (reason === 'frozen') throw new StudioError('frozen', 'errors.frozen')
  if (reason === 'agent_disabled') throw new StudioError('agent_disabled', 'errors.disabled')
  if (reason === 'no_provider') throw new StudioError('no_provider', 'errors.noProvider')
  if (reason !== 'token_budget') throw new StudioError('not_schedulable', 'reasons.sentence.capability_withdrawn')
  throw new StudioError('token_budget', 'errors.budgetSpent', {
    values: { budget: gate.limits.maxTokensPerDay },
    retryAfterSeconds: secondsUntil(budgetResetsAt(now), now),
  })
}

function secondsUntil(instant: Date, now: Date): number {
  return Math.ceil((instant.getTime() - now.getTime()) / SECOND)
}
